/* THRESHOLD(id, name for --set, default, unit, meaning), by rule. Included once for each use. */
/* clang-format off */

/* actions */
THRESHOLD(ACTION_MIN_SHARE, "action.min-share", 0.02, UNIT_RATIO, "a change is an action if it saves this share of the run")
THRESHOLD(ACTION_MIN_SECONDS, "action.min-seconds", 0.02, UNIT_SECONDS, "and at least this long")
THRESHOLD(ACTION_MIN_STORED, "action.min-stored", 0.1, UNIT_RATIO, "or this share of the bytes that the run stores")
THRESHOLD(ACTION_MIN_BYTES, "action.min-bytes", 4 * 1024 * 1024, UNIT_BYTES, "and at least this much")

/* unused-output */
THRESHOLD(UNUSED_MIN_BYTES, "unused-output.min-bytes", 64 * 1024, UNIT_BYTES, "smaller outputs are not reported")
THRESHOLD(CHECKPOINT_MIN_VERSIONS, "unused-output.checkpoint-versions", 3, UNIT_COUNT, "an output that one stage writes this often is a checkpoint")

/* redundant-aggregation, redundant-copy */
THRESHOLD(COPY_MIN_BYTES, "redundant.min-bytes", 64 * 1024, UNIT_BYTES, "smaller copies are not reported")
THRESHOLD(COPY_COMPARE_BYTES, "redundant.compare-bytes", 8.0 * 1024 * 1024 * 1024, UNIT_BYTES, "so much output is compared in full, and the rest by samples")
THRESHOLD(COPY_READERS, "redundant.many-readers", 8, UNIT_COUNT, "an aggregate with so many readers is said to serve them")
THRESHOLD(COPY_VIEW_SOURCES, "redundant.many-sources", 500, UNIT_COUNT, "a view over so many sources is said to be slow")

/* small-files */
THRESHOLD(SMALL_FILES_SMALL_BYTES, "small-files.small-bytes", 128 * 1024, UNIT_BYTES, "a file, or a Zarr chunk before compression, is small below this")
THRESHOLD(SMALL_FILES_MIN_FILES, "small-files.min-files", 200, UNIT_COUNT, "fewer small files are not reported")
THRESHOLD(SMALL_FILES_WARN_FILES, "small-files.warn-files", 1000, UNIT_COUNT, "so many files, or surplus writes of chunks, make a warning")
THRESHOLD(SMALL_FILES_CHUNK_BYTES, "small-files.chunk-bytes", 1024 * 1024, UNIT_BYTES, "proposed chunks grow to this")
THRESHOLD(SMALL_FILES_REWRITES, "small-files.rewrites", 4, UNIT_COUNT, "chunks written this often on average count as rewritten")
THRESHOLD(SMALL_FILES_MIN_SURPLUS, "small-files.min-surplus", 50, UNIT_COUNT, "fewer surplus writes of a dataset's chunks are not reported")

/* serial-writer, serialized-threads */
THRESHOLD(THREADS_BUSY_SHARE, "serialized-threads.busy-share", 0.25, UNIT_RATIO, "threads queue when HDF5 is busy for this share of the time")
THRESHOLD(THREADS_MIN_SECONDS, "serialized-threads.min-seconds", 0.002, UNIT_SECONDS, "smaller savings are not reported")
THRESHOLD(THREADS_WARNING_SECONDS, "serialized-threads.warning-seconds", 0.25, UNIT_SECONDS, "larger savings are warnings")
THRESHOLD(THREADS_WARNING_SHARE, "serialized-threads.warning-share", 0.4, UNIT_RATIO, "if HDF5 is busy for this share of the time")
THRESHOLD(SERIAL_MIN_BYTES, "serial-writer.min-bytes", 1024 * 1024, UNIT_BYTES, "smaller outputs are not reported")
THRESHOLD(SERIAL_MIN_CARRIED, "serial-writer.min-carried", 0.9, UNIT_RATIO, "the share of the bytes that one process must write")
THRESHOLD(SERIAL_MIN_OUTPUT, "serial-writer.min-output", 0.25, UNIT_RATIO, "a smaller output, against what the workers read, is a summary and may have one writer")
THRESHOLD(SERIAL_MIN_QUEUE, "serial-writer.min-queue", 0.25, UNIT_RATIO, "time spent behind others' turns at a file, against the time that it was held")
THRESHOLD(SERIAL_MIN_SHARE, "serial-writer.min-share", 0.05, UNIT_RATIO, "writes that take less of the stage's time are a note")

/* the tuning rules */
THRESHOLD(WARNING_MIN_SECONDS, "warning.min-seconds", 0.01, UNIT_SECONDS, "tuning advice that saves less, with all like it, is a note")
THRESHOLD(WARNING_MIN_SHARE, "warning.min-share", 0.02, UNIT_RATIO, "likewise, as a share of the run's I/O time")
THRESHOLD(PARTLY_MAX_SHARE, "partly-used.max-share", 0.5, UNIT_RATIO, "less than this share of the elements is read")
THRESHOLD(PARTLY_MIN_BYTES, "partly-used.min-bytes", 256 * 1024, UNIT_BYTES, "at least this much is never read")
THRESHOLD(SHARED_MIN_STEPS, "shared-input.min-tasks", 3, UNIT_COUNT, "so many tasks read the same elements")
THRESHOLD(SHARED_MIN_BYTES, "shared-input.min-bytes", 256 * 1024, UNIT_BYTES, "they share at least this much")
THRESHOLD(REPEATED_MIN_PASSES, "repeated-read.min-passes", 3, UNIT_COUNT, "a process reads each byte this often, on average")
THRESHOLD(REPEATED_MIN_BYTES, "repeated-read.min-bytes", 256 * 1024, UNIT_BYTES, "at least this much is read again")
THRESHOLD(REPEATED_MIN_OPENS, "repeated-read.min-opens", 20, UNIT_COUNT, "a process opens one file this often")
THRESHOLD(REPEATED_MAX_MEMORY, "repeated-read.max-memory", 1024 * 1024 * 1024, UNIT_BYTES, "more may not fit in memory, and gives a note")
THRESHOLD(REPEATED_MIN_STEP_SHARE, "repeated-read.min-task-share", 0.05, UNIT_RATIO, "a smaller share of the task's run time gives a note")
THRESHOLD(LATE_MIN_SHARE, "late-input.min-share", 0.3, UNIT_RATIO, "this share of the run passes before its stage begins")
THRESHOLD(LATE_MIN_SECONDS, "late-input.min-seconds", 0.4, UNIT_SECONDS, "and at least this long")
THRESHOLD(LATE_MIN_BYTES, "late-input.min-bytes", 256 * 1024, UNIT_BYTES, "smaller inputs are not reported")
THRESHOLD(DISPOSABLE_MIN_SHARE, "disposable-data.min-share", 0.4, UNIT_RATIO, "it stays unused for this share of the run")
THRESHOLD(DISPOSABLE_MIN_SECONDS, "disposable-data.min-seconds", 0.4, UNIT_SECONDS, "and for at least this long")
THRESHOLD(DISPOSABLE_MIN_BYTES, "disposable-data.min-bytes", 256 * 1024, UNIT_BYTES, "smaller files are not reported")
THRESHOLD(INDEPENDENT_MIN_SECONDS, "independent-tasks.min-seconds", 0.2, UNIT_SECONDS, "running together saves at least this")
THRESHOLD(INDEPENDENT_WARNING_SECONDS, "independent-tasks.warning-seconds", 5, UNIT_SECONDS, "a smaller saving is a note")
THRESHOLD(INDEPENDENT_WARNING_SHARE, "independent-tasks.warning-share", 0.1, UNIT_RATIO, "likewise, as a share of the run")
THRESHOLD(SCATTERED_MIN_DATASETS, "scattered-datasets.min-datasets", 200, UNIT_COUNT, "a file holds so many tiny datasets")
THRESHOLD(SCATTERED_MAX_BYTES, "scattered-datasets.max-bytes", 4096, UNIT_BYTES, "a tiny dataset holds at most this")
THRESHOLD(SMALL_IO_MIN_CALLS, "small-io.min-calls", 1000, UNIT_COUNT, "a process makes so many small calls on a dataset")
THRESHOLD(SMALL_IO_MAX_BYTES, "small-io.max-bytes", 4096, UNIT_BYTES, "a small call moves less than this")
THRESHOLD(AMPLIFICATION_MIN_RATIO, "chunk-amplification.min-factor", 4, UNIT_COUNT, "so many bytes move for each one asked for")
THRESHOLD(AMPLIFICATION_MIN_BYTES, "chunk-amplification.min-bytes", 4 * 1024 * 1024, UNIT_BYTES, "at least this much moves in vain")
THRESHOLD(METADATA_MIN_RATIO, "metadata-heavy.min-share", 0.125, UNIT_RATIO, "the index is this large beside the values")
THRESHOLD(METADATA_MIN_CHUNKS, "metadata-heavy.min-chunks", 500, UNIT_COUNT, "a dataset with so many chunks is reported by itself")
THRESHOLD(METADATA_MIN_BYTES, "metadata-heavy.min-bytes", 64 * 1024, UNIT_BYTES, "smaller ones are, if a file's indexes add up to this")
THRESHOLD(VARIABLE_MIN_ELEMENTS, "variable-length-layout.min-elements", 50, UNIT_COUNT, "so many elements are moved")
THRESHOLD(VARIABLE_MIN_BYTES, "variable-length-layout.min-bytes", 512 * 1024, UNIT_BYTES, "and they hold this much")
THRESHOLD(VARIABLE_MANY_ELEMENTS, "variable-length-layout.many-elements", 2000, UNIT_COUNT, "so many are reported however little they hold")
THRESHOLD(VARIABLE_LABEL_BYTES, "variable-length-layout.label-bytes", 32, UNIT_BYTES, "smaller elements are labels, and give a note")
THRESHOLD(VARIABLE_MAX_ELEMENT_BYTES, "variable-length-layout.max-element-bytes", 1024 * 1024, UNIT_BYTES, "larger elements make good requests")
