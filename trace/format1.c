/* Format 1 as it was released, never to be changed: each column with its offset in a spool's row,
 * and each table under its number in a spool. */
#include "trace/formats.h"

#define TEXT(name, offset)                                                                         \
    {                                                                                              \
#name, offset, TRACE_TEXT, 0                                                               \
    }
#define INT32(name, offset)                                                                        \
    {                                                                                              \
#name, offset, TRACE_INT32, 0                                                              \
    }
#define INT64(name, offset)                                                                        \
    {                                                                                              \
#name, offset, TRACE_INT64, 0                                                              \
    }
#define TABLE(name, texts, size)                                                                   \
    {                                                                                              \
#name, name, sizeof(name) / sizeof *(name), texts, size, 0                                 \
    }

static const struct trace_column process[] = {
    TEXT(uid, 0),          TEXT(host, 8),     TEXT(boot, 16),           TEXT(command, 24),
    TEXT(directory, 32),   TEXT(run, 40),     TEXT(tracer_version, 48), INT64(monotonic, 56),
    INT64(wall, 64),       INT64(born, 72),   INT64(ended, 80),         INT32(pid, 88),
    INT32(parent_pid, 92), INT32(rank, 96),   INT32(ending, 100),       INT32(plain_files, 104),
    INT32(content, 108),   INT32(lossy, 112), INT32(no_offsets, 116),
};

static const struct trace_column task[] = {
    TEXT(key, 0),     TEXT(name, 8), INT64(began, 16),
    INT64(ended, 24), INT32(id, 32), INT32(declared, 36),
};

static const struct trace_column file[] = {
    TEXT(path, 0),          TEXT(driver, 8),      INT64(device, 16),     INT64(inode, 24),
    INT64(birth, 32),       INT64(open_size, 40), INT64(open_mtime, 48), INT64(close_size, 56),
    INT64(close_mtime, 64), INT64(opened, 72),    INT64(closed, 80),     INT64(busy, 88),
    INT32(id, 96),          INT32(task, 100),     INT32(whole, 104),     INT32(layer, 108),
    INT32(mode, 112),
};

static const struct trace_column dataset[] = {
    TEXT(name, 0),     TEXT(type, 8),     TEXT(shape, 16),          TEXT(chunks, 24),
    TEXT(filters, 32), INT64(token, 40),  INT64(address, 48),       INT64(cache_bytes, 56),
    INT64(opened, 64), INT64(closed, 72), INT64(busy, 80),          INT32(id, 88),
    INT32(task, 92),   INT32(file, 96),   INT32(element_size, 100), INT32(layout, 104),
    INT32(flags, 108),
};

static const struct trace_column mapping[] = {
    TEXT(source_file, 0), TEXT(source_dataset, 8), TEXT(selection, 16), TEXT(source_selection, 24),
    INT64(time, 32),      INT32(dataset, 40),      INT32(missing, 44),
};

static const struct trace_column operation[] = {
    TEXT(selection, 0),
    INT64(time, 8),
    INT64(busy, 16),
    INT64(idle, 24),
    INT64(bytes, 32),
    INT64(content_sum, 40),
    INT64(content_weighted, 48),
    INT32(content_kind, 56),
    INT32(dataset, 60),
    INT32(task, 64),
    INT32(thread, 68),
    INT32(action, 72),
    INT32(route, 76),
    INT32(source, 80),
    INT32(axis, 84),
    INT32(step, 88),
    INT32(calls, 92),
};

static const struct trace_column attribute[] = {
    TEXT(name, 0),    INT64(token, 8), INT64(time, 16), INT64(busy, 24),
    INT64(bytes, 32), INT32(file, 40), INT32(task, 44), INT32(action, 48),
};

static const struct trace_column request[] = {
    INT64(token, 0), INT64(offset, 8),  INT64(size, 16), INT64(stride, 24), INT64(time, 32),
    INT64(busy, 40), INT64(idle, 48),   INT32(file, 56), INT32(task, 60),   INT32(thread, 64),
    INT32(peer, 68), INT32(action, 72), INT32(kind, 76), INT32(basis, 80),  INT32(count, 84),
};

static const struct trace_column event[] = {
    TEXT(path, 0),   TEXT(text, 8),   INT64(number, 16), INT64(time, 24),
    INT64(busy, 32), INT32(file, 40), INT32(task, 44),   INT32(kind, 48),
};

static const struct trace_columns tables[] = {
    [1] = TABLE(process, 7, 120),  [2] = TABLE(task, 2, 40),    [3] = TABLE(file, 2, 120),
    [4] = TABLE(dataset, 5, 112),  [5] = TABLE(mapping, 4, 48), [6] = TABLE(operation, 1, 96),
    [7] = TABLE(attribute, 1, 56), [8] = TABLE(request, 0, 88), [9] = TABLE(event, 2, 56),
};

const struct trace_format trace_format1 = {tables, sizeof tables / sizeof *tables};
