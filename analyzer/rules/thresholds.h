/* THRESHOLD(id, name for --set, default, unit, meaning), by rule. Included once for each use. */
/* clang-format off */

/* unused-output */
THRESHOLD(UNUSED_MIN_BYTES, "unused-output.min-bytes", 64 * 1024, UNIT_BYTES, "smaller outputs are not reported")
THRESHOLD(CHECKPOINT_MIN_VERSIONS, "unused-output.checkpoint-versions", 3, UNIT_COUNT, "an output that one stage writes this often is a checkpoint")

/* redundant-aggregation, redundant-copy */

/* small-files */

/* serial-writer, serialized-threads */
THRESHOLD(SERIAL_MIN_BYTES, "serial-writer.min-bytes", 1024 * 1024, UNIT_BYTES, "smaller outputs are not reported")
THRESHOLD(SERIAL_MIN_CARRIED, "serial-writer.min-carried", 0.9, UNIT_RATIO, "the share of the bytes that one process must write")
THRESHOLD(SERIAL_MIN_OUTPUT, "serial-writer.min-output", 0.25, UNIT_RATIO, "a smaller output, against what the workers read, is a summary and may have one writer")
THRESHOLD(SERIAL_MIN_QUEUE, "serial-writer.min-queue", 0.25, UNIT_RATIO, "time spent behind others' turns at a file, against the time that it was held")
THRESHOLD(SERIAL_MIN_SHARE, "serial-writer.min-share", 0.05, UNIT_RATIO, "writes that take less of the stage's time are a note")

/* the tuning rules */
