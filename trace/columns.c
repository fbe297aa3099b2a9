#include "trace/columns.h"

#define TYPE_OF(member)                                                                            \
    _Generic(member, const char * : TRACE_TEXT, int32_t : TRACE_INT32, int64_t : TRACE_INT64)
#define COLUMN_OR(table, member, usual)                                                            \
    {                                                                                              \
#member, offsetof(struct trace_##table, member),                                           \
            TYPE_OF((struct trace_##table){0}.member), usual                                       \
    }
#define COLUMN(table, member) COLUMN_OR(table, member, TRACE_ALWAYS_STORED)
#define TABLE(table, texts, id_offset)                                                             \
    {                                                                                              \
#table, table##_columns, sizeof table##_columns / sizeof *table##_columns, texts,          \
            sizeof(struct trace_##table), id_offset                                                \
    }

/* A row ends at its last unusual value, so the columns that seldom vary come last. */
static const struct trace_column process_columns[] = {
    COLUMN(process, uid),        COLUMN(process, host),
    COLUMN(process, boot),       COLUMN(process, pid),
    COLUMN(process, parent_pid), COLUMN(process, rank),
    COLUMN(process, command),    COLUMN(process, directory),
    COLUMN(process, run),        COLUMN(process, tracer_version),
    COLUMN(process, monotonic),  COLUMN(process, wall),
    COLUMN(process, born),       COLUMN(process, ended),
    COLUMN(process, ending),     COLUMN(process, plain_files),
    COLUMN(process, content),    COLUMN(process, lossy),
    COLUMN(process, no_offsets), COLUMN_OR(process, ranks, 0),
};

static const struct trace_column task_columns[] = {
    COLUMN(task, id),     COLUMN(task, key),      COLUMN(task, name),         COLUMN(task, began),
    COLUMN(task, ended),  COLUMN(task, declared), COLUMN(task, named),        COLUMN(task, program),
    COLUMN(task, family), COLUMN(task, started),  COLUMN_OR(task, launch, 0),
};

static const struct trace_column file_columns[] = {
    COLUMN(file, id),
    COLUMN(file, path),
    COLUMN(file, mode),
    COLUMN(file, opened),
    COLUMN(file, closed),
    COLUMN(file, busy),
    COLUMN(file, device),
    COLUMN(file, inode),
    COLUMN(file, birth),
    COLUMN(file, open_size),
    COLUMN(file, open_mtime),
    COLUMN(file, close_size),
    COLUMN(file, close_mtime),
    COLUMN_OR(file, stack, 0),
    COLUMN_OR(file, layer, 0),
    COLUMN_OR(file, task, 1),
    COLUMN_OR(file, driver, 0),
    COLUMN_OR(file, whole, 0),
    COLUMN_OR(file, old_format, 0),
    COLUMN_OR(file, lookups, 0),
    COLUMN_OR(file, lookup_busy, 0),
    COLUMN_OR(file, ranks, 0),
    COLUMN_OR(file, mpi, 0),
    COLUMN_OR(file, stripes, 0),
    COLUMN_OR(file, stripe_size, 0),
};

static const struct trace_column dataset_columns[] = {
    COLUMN(dataset, id),
    COLUMN(dataset, file),
    COLUMN(dataset, name),
    COLUMN(dataset, token),
    COLUMN(dataset, opened),
    COLUMN(dataset, closed),
    COLUMN(dataset, busy),
    COLUMN(dataset, type),
    COLUMN(dataset, element_size),
    COLUMN(dataset, shape),
    COLUMN(dataset, layout),
    COLUMN_OR(dataset, stack, 0),
    COLUMN_OR(dataset, flags, 0),
    COLUMN_OR(dataset, address, 0),
    COLUMN_OR(dataset, task, 1),
    COLUMN_OR(dataset, chunks, 0),
    COLUMN_OR(dataset, cache_bytes, 0),
    COLUMN_OR(dataset, filters, 0),
    COLUMN_OR(dataset, cache_slots, 0),
    COLUMN_OR(dataset, deflate_level, 0),
    COLUMN_OR(dataset, memory_type, 0),
};

static const struct trace_column mapping_columns[] = {
    COLUMN(mapping, dataset),          COLUMN(mapping, selection),
    COLUMN(mapping, source_file),      COLUMN(mapping, source_dataset),
    COLUMN(mapping, source_selection), COLUMN(mapping, time),
    COLUMN(mapping, missing),
};

static const struct trace_column operation_columns[] = {
    COLUMN(operation, dataset),
    COLUMN(operation, selection),
    COLUMN(operation, time),
    COLUMN(operation, busy),
    COLUMN(operation, bytes),
    COLUMN_OR(operation, stack, 0),
    COLUMN_OR(operation, action, 0),
    COLUMN_OR(operation, calls, 1),
    COLUMN_OR(operation, step, 0),
    COLUMN_OR(operation, idle, 0),
    COLUMN_OR(operation, axis, 0),
    COLUMN_OR(operation, task, 1),
    COLUMN_OR(operation, thread, 0),
    COLUMN_OR(operation, route, 0),
    COLUMN_OR(operation, source, 0),
    COLUMN_OR(operation, content_kind, 0),
    COLUMN_OR(operation, content_sum, 0),
    COLUMN_OR(operation, content_weighted, 0),
    COLUMN_OR(operation, transfer, 0),
};

static const struct trace_column attribute_columns[] = {
    COLUMN(attribute, file),        COLUMN(attribute, token),        COLUMN(attribute, name),
    COLUMN(attribute, time),        COLUMN(attribute, busy),         COLUMN(attribute, bytes),
    COLUMN_OR(attribute, stack, 0), COLUMN_OR(attribute, action, 0), COLUMN_OR(attribute, task, 1),
};

static const struct trace_column request_columns[] = {
    COLUMN(request, file),         COLUMN(request, token),       COLUMN(request, offset),
    COLUMN(request, size),         COLUMN(request, time),        COLUMN(request, busy),
    COLUMN_OR(request, action, 0), COLUMN_OR(request, kind, 0),  COLUMN_OR(request, basis, 1),
    COLUMN_OR(request, stack, 0),  COLUMN_OR(request, count, 1), COLUMN_OR(request, stride, 0),
    COLUMN_OR(request, idle, 0),   COLUMN_OR(request, task, 1),  COLUMN_OR(request, thread, 0),
    COLUMN_OR(request, peer, 0),   COLUMN_OR(request, level, 0),
};

static const struct trace_column event_columns[] = {
    COLUMN(event, kind),   COLUMN(event, time),        COLUMN(event, busy),
    COLUMN(event, file),   COLUMN(event, path),        COLUMN(event, text),
    COLUMN(event, number), COLUMN_OR(event, stack, 0), COLUMN_OR(event, task, 1),
};

static const struct trace_column code_columns[] = {
    COLUMN(code, id),    COLUMN(code, path),       COLUMN(code, size),
    COLUMN(code, mtime), COLUMN_OR(code, kind, 0), COLUMN_OR(code, build_id, 0),
};

static const struct trace_column frame_columns[] = {
    COLUMN(frame, id),         COLUMN(frame, caller),
    COLUMN(frame, code),       COLUMN_OR(frame, address, 0),
    COLUMN_OR(frame, line, 0), COLUMN_OR(frame, function, 0),
};

const struct trace_columns trace_tables[TRACE_TABLE_END] = {
    [TRACE_PROCESS] = TABLE(process, 7, 0),
    [TRACE_TASK] = TABLE(task, 3, offsetof(struct trace_task, id)),
    [TRACE_FILE] = TABLE(file, 2, offsetof(struct trace_file, id)),
    [TRACE_DATASET] = TABLE(dataset, 5, offsetof(struct trace_dataset, id)),
    [TRACE_MAPPING] = TABLE(mapping, 4, 0),
    [TRACE_OPERATION] = TABLE(operation, 1, 0),
    [TRACE_ATTRIBUTE] = TABLE(attribute, 1, 0),
    [TRACE_REQUEST] = TABLE(request, 0, 0),
    [TRACE_EVENT] = TABLE(event, 2, 0),
    [TRACE_CODE] = TABLE(code, 2, offsetof(struct trace_code, id)),
    [TRACE_FRAME] = TABLE(frame, 1, offsetof(struct trace_frame, id)),
};
