/* The driver callbacks that move data. */
#include "hook.h"
#include "mpio.h"

#include "trace/hot.h"

#include <errno.h>
#include <string.h>

#define RANGES_AT_ONCE 256
#define LONG_RUN 64 /* shorter ones go one by one, and so may continue an earlier call's */

/* One call of a driver, which may hold many requests. */
struct call {
    struct files *files;
    struct open_file *file;
    const H5FD_class_t *original;
    enum trace_action action;
    uint64_t requests_before;
    int64_t time, busy;
    int64_t outer_owner;
    const void *written; /* by a single write */
    bool uses_view;
    struct mpio_call beneath;
    int error;
};

static enum trace_request_kind kind_of(H5FD_mem_t type)
{
    return type == H5FD_MEM_DRAW || type == H5FD_MEM_GHEAP ? TRACE_RAW : TRACE_METADATA;
}

HOT_CODE static void begin(struct call *call, int copy, const H5FD_t *handle,
                           enum trace_action action, H5FD_mem_t type)
{
    call->files = files_of(copy);
    call->original = hook_original(call->files, handle, &call->file);
    call->action = action;
    call->written = NULL;
    call->requests_before = call->files->requests;
    if (call->file && !call->file->pid) { /* the open stamp must precede the first write */
        int error = errno;
        file_describe(call->files, call->file);
        errno = error;
    }
    /* Some drivers reach their members through public calls, which start without a tag. */
    call->outer_owner = call->files->passed_owner;
    if (call->file && call->file->kind == DRIVER_COMPOSITE)
        call->files->passed_owner = owner_by_tag(call->files);
    call->uses_view = mpio_note_request(call->files, call->file, action, type);
    mpio_call_begin(&call->beneath, call->files, call->file, kind_of(type));
    call->time = dayu_record_now();
}

static void expect_range(struct call *call, haddr_t address, size_t size)
{
    if (call->beneath.file && !call->uses_view)
        mpio_call_expect(&call->beneath, call->action, address, size, call->time);
}

/* Returns whether to record the call. One that made further requests leaves the record to them. */
HOT_CODE static bool finish(struct call *call, herr_t status)
{
    call->error = errno;
    mpio_call_end(&call->beneath);
    call->files->passed_owner = call->outer_owner;
    call->busy = dayu_record_now() - call->time;
    return status >= 0 && call->file && call->file->kind != DRIVER_COMPOSITE &&
           !(call->file->mode & TRACE_MODE_MEMORY) &&
           call->files->requests == call->requests_before;
}

/* `count` ranges of one size, `stride` apart. */
struct ranges {
    int64_t offset, size, stride;
    int32_t count;
};

HOT_CODE static void record_run(struct call *call, H5FD_mem_t type, struct ranges run)
{
    struct trace_request row = {
        .offset = run.offset,
        .size = run.size,
        .stride = run.stride,
        .time = call->time,
        .busy = call->busy,
        .action = call->action,
        .kind = kind_of(type),
        .level = mpio_call_level(&call->beneath, call->file),
        .count = run.count,
    };
    if (!run.size && run.offset >= 0)
        return;
    if (call->action == TRACE_READ && run.size > call->file->longest_read)
        call->file->longest_read = run.size;
    owner_record(call->files, call->file, &row, call->written);

    /* The call's first request bears all of its time. */
    call->time += call->busy;
    call->busy = 0;
    call->files->requests++;
}

static void record(struct call *call, H5FD_mem_t type, int64_t offset, int64_t size)
{
    record_run(call, type, (struct ranges){offset, size, 0, 1});
}

static void flush_run(struct call *call, H5FD_mem_t type, struct ranges run)
{
    if (run.count >= LONG_RUN)
        record_run(call, type, run);
    for (int i = 0; run.count < LONG_RUN && i < run.count; i++)
        record(call, type, run.offset + i * run.stride, run.size);
}

static void add_range(struct call *call, H5FD_mem_t type, struct ranges *run, int64_t offset,
                      int64_t size)
{
    if (run->count == 1)
        run->stride = offset - run->offset;
    if (size == run->size && run->stride > 0 && offset == run->offset + run->count * run->stride &&
        run->count < INT32_MAX) {
        run->count++;
        return;
    }
    flush_run(call, type, *run);
    *run = (struct ranges){offset, size, 0, 1};
}

HOT_CODE static void record_scalar(struct call *call, H5FD_mem_t type, haddr_t address, size_t size)
{
    if (call->uses_view)
        record(call, type, -1, 0);
    else
        record(call, type, (int64_t)address, (int64_t)size);
}

/* In both lists, a size of 0 or the type NOLIST means that the rest are like the last. */
static void record_vector(struct call *call, uint32_t count, const H5FD_mem_t *types,
                          const haddr_t *addresses, const size_t *sizes)
{
    uint32_t type = 0, size = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (type + 1 == i && types[i] != H5FD_MEM_NOLIST)
            type = i;
        if (size + 1 == i && sizes[i])
            size = i;
        record(call, types[type], (int64_t)addresses[i], (int64_t)sizes[size]);
    }
}

static void record_ranges(struct call *call, H5FD_mem_t type, hid_t space, haddr_t base,
                          size_t element_size)
{
    const struct hdf5 *hdf5 = call->files->hdf5;
    if (hdf5->H5Sget_select_npoints(space) <= 0)
        return;
    hid_t ranges = hdf5->H5Ssel_iter_create(space, element_size, H5S_SEL_ITER_SHARE_WITH_DATASPACE);
    if (ranges < 0)
        return;

    struct ranges run = {0};
    hsize_t offsets[RANGES_AT_ONCE];
    size_t sizes[RANGES_AT_ONCE], count, elements;
    while (hdf5->H5Ssel_iter_get_seq_list(ranges, RANGES_AT_ONCE, SIZE_MAX, &count, &elements,
                                          offsets, sizes) >= 0 &&
           count) {
        for (size_t i = 0; i < count; i++)
            add_range(call, type, &run, (int64_t)(base + offsets[i]), (int64_t)sizes[i]);
    }
    flush_run(call, type, run);
    hdf5->H5Ssel_iter_close(ranges);
}

static void record_selections(struct call *call, H5FD_mem_t type, size_t count, const hid_t *spaces,
                              const haddr_t *bases, const size_t *element_sizes)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (size + 1 == i && element_sizes[i])
            size = i;
        record_ranges(call, type, spaces[i], bases[i], element_sizes[size]);
    }
}

/* A superblock's version follows its signature. Version 2 came with HDF5 1.8. */
static void note_format(struct call *call, H5FD_mem_t type, const void *buffer, size_t size)
{
    static const char signature[] = "\211HDF\r\n\032\n";
    const size_t length = sizeof signature - 1;
    if (type != H5FD_MEM_DRAW && size > length && memcmp(buffer, signature, length) == 0 &&
        ((const unsigned char *)buffer)[length] < 2 && call->file->row)
        call->file->row->old_format = 1;
}

HOT_CODE static herr_t on_read(H5FD_t *handle, H5FD_mem_t type, hid_t list, haddr_t address,
                               size_t size, void *buffer)
{
    struct call call;
    begin(&call, HDF5_CALLER(), handle, TRACE_READ, type);
    expect_range(&call, address, size);
    herr_t status = call.original->read(handle, type, list, address, size, buffer);
    if (finish(&call, status)) {
        record_scalar(&call, type, address, size);
        note_format(&call, type, buffer, size);
    }
    errno = call.error;
    return status;
}

HOT_CODE static herr_t on_write(H5FD_t *handle, H5FD_mem_t type, hid_t list, haddr_t address,
                                size_t size, const void *buffer)
{
    struct call call;
    begin(&call, HDF5_CALLER(), handle, TRACE_WRITE, type);
    call.written = buffer;
    expect_range(&call, address, size);
    herr_t status = call.original->write(handle, type, list, address, size, buffer);
    if (finish(&call, status)) {
        record_scalar(&call, type, address, size);
        note_format(&call, type, buffer, size);
    }
    errno = call.error;
    return status;
}

/* A rank with nothing to move takes part with an empty list, of data or of metadata. */
static H5FD_mem_t first_type(uint32_t count, const H5FD_mem_t *types)
{
    return count ? types[0] : H5FD_MEM_DEFAULT;
}

static herr_t on_read_vector(H5FD_t *handle, hid_t list, uint32_t count, H5FD_mem_t types[],
                             haddr_t addresses[], size_t sizes[], void *buffers[])
{
    struct call call;
    begin(&call, HDF5_CALLER(), handle, TRACE_READ, first_type(count, types));
    herr_t status =
        call.original->read_vector(handle, list, count, types, addresses, sizes, buffers);
    if (finish(&call, status))
        record_vector(&call, count, types, addresses, sizes);
    errno = call.error;
    return status;
}

static herr_t on_write_vector(H5FD_t *handle, hid_t list, uint32_t count, H5FD_mem_t types[],
                              haddr_t addresses[], size_t sizes[], const void *buffers[])
{
    struct call call;
    begin(&call, HDF5_CALLER(), handle, TRACE_WRITE, first_type(count, types));
    herr_t status =
        call.original->write_vector(handle, list, count, types, addresses, sizes, buffers);
    if (finish(&call, status))
        record_vector(&call, count, types, addresses, sizes);
    errno = call.error;
    return status;
}

HOT_CODE static herr_t on_read_selection(H5FD_t *handle, H5FD_mem_t type, hid_t list, size_t count,
                                         hid_t memory_spaces[], hid_t file_spaces[],
                                         haddr_t bases[], size_t element_sizes[], void *buffers[])
{
    struct call call;
    begin(&call, HDF5_CALLER(), handle, TRACE_READ, type);
    herr_t status = call.original->read_selection(handle, type, list, count, memory_spaces,
                                                  file_spaces, bases, element_sizes, buffers);
    if (finish(&call, status))
        record_selections(&call, type, count, file_spaces, bases, element_sizes);
    errno = call.error;
    return status;
}

HOT_CODE static herr_t on_write_selection(H5FD_t *handle, H5FD_mem_t type, hid_t list, size_t count,
                                          hid_t memory_spaces[], hid_t file_spaces[],
                                          haddr_t bases[], size_t element_sizes[],
                                          const void *buffers[])
{
    struct call call;
    begin(&call, HDF5_CALLER(), handle, TRACE_WRITE, type);
    herr_t status = call.original->write_selection(handle, type, list, count, memory_spaces,
                                                   file_spaces, bases, element_sizes, buffers);
    if (finish(&call, status))
        record_selections(&call, type, count, file_spaces, bases, element_sizes);
    errno = call.error;
    return status;
}

void hook_requests(H5FD_class_t *class)
{
    class->read = on_read;
    class->write = on_write;
    if (class->read_vector)
        class->read_vector = on_read_vector;
    if (class->write_vector)
        class->write_vector = on_write_vector;
    if (class->read_selection)
        class->read_selection = on_read_selection;
    if (class->write_selection)
        class->write_selection = on_write_selection;
}
