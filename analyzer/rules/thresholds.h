/* THRESHOLD(id, name for --set, default, unit, meaning), by rule. Included once for each use. */
/* clang-format off */

/* unused-output */
THRESHOLD(UNUSED_MIN_BYTES, "unused-output.min-bytes", 64 * 1024, UNIT_BYTES, "smaller outputs are not reported")
THRESHOLD(CHECKPOINT_MIN_VERSIONS, "unused-output.checkpoint-versions", 3, UNIT_COUNT, "an output that one stage writes this often is a checkpoint")

/* redundant-aggregation, redundant-copy */

/* small-files */

/* serial-writer, serialized-threads */

/* the tuning rules */
