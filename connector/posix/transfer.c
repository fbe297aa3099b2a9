#include "transfer.h"

#include "netcdf.h"
#include "signature.h"

#include "record/runs.h"

#include <unistd.h>

/* Each thread extends runs of its own, so that threads that share a descriptor share no lock. */
enum { RUN_COUNT = 8 };
static PER_THREAD struct dayu_run runs[RUN_COUNT];

/* Two lines that each move a dataset of one size would make one run, with the first one's site.
 * HDF5 defers smaller transfers anyway, and larger ones dwarf the taking of a stack. */
enum { OWN_SITE_BYTES = 64 << 10 };

void transfer_record(struct descriptor *descriptor, struct trace_request *request)
{
    const struct trace_file *row = descriptor_row(descriptor);
    if (!row)
        return;

    request->file = row->id;
    request->token = netcdf_token;
    request->kind = TRACE_RAW;
    request->count = 1;
    bool has_own_site = (descriptor->mode & TRACE_MODE_HDF5) && request->size >= OWN_SITE_BYTES;
    request->stack = has_own_site ? dayu_record_stack() : DAYU_STACK_WANTED;
    dayu_record_request(&runs[descriptor->number % RUN_COUNT], request);
}

static struct transfer begin_watched(int number)
{
    struct descriptor *descriptor = descriptor_watched(number);
    struct dayu_watch *watch = descriptor ? dayu_record_watch() : NULL;
    if (!watch)
        return (struct transfer){0};
    int64_t began = watch->expected.size ? watch->expected.began : dayu_record_now();
    return (struct transfer){descriptor, began, watch};
}

struct transfer transfer_begin(int number)
{
    struct descriptor *descriptor = descriptor_adopt(number);
    if (!descriptor)
        return begin_watched(number);

    /* The recorder's own warnings go to standard error. */
    if (number == STDERR_FILENO && dayu_record_hidden())
        return (struct transfer){0};
    return (struct transfer){descriptor, dayu_record_now(), NULL};
}

/* Where the bytes that a call just moved begin; negative if that cannot be told. */
static int64_t find_offset(struct descriptor *descriptor, int64_t offset, ssize_t moved)
{
    if (offset != AT_CURRENT_OFFSET)
        return offset;

    int64_t end = lseek(descriptor->number, 0, SEEK_CUR);
    if (end < 0) {
        /* It was closed behind our back, and the number now belongs to a pipe or socket. */
        if (!tracer_in_vfork_child())
            descriptor->state = DESCRIPTOR_UNKNOWN;
        return -1;
    }
    if (descriptor->stream.file)
        descriptor->stream.mark += moved;
    return end > moved ? end - moved : 0;
}

static void record(struct transfer transfer, struct trace_request *request)
{
    request->offset = find_offset(transfer.descriptor, request->offset, request->size);
    if (request->offset < 0)
        return;
    if (transfer.watch)
        transfer.watch->seen(transfer.watch, request);
    else
        transfer_record(transfer.descriptor, request);
}

ssize_t transfer_end_with(struct transfer transfer, enum trace_action action, int64_t offset,
                          ssize_t moved, const void *bytes, const void *caller)
{
    if (!transfer.descriptor || moved <= 0 ||
        (transfer.watch && watch_is_met(transfer.watch, action, offset, moved)) || !tracer_enter())
        return moved;

    struct trace_request request = {
        .action = action,
        .offset = offset,
        .size = moved,
        .time = transfer.began,
        .busy = dayu_record_now() - transfer.began,
    };
    record(transfer, &request);
    if (bytes && transfer.descriptor->state == DESCRIPTOR_TRACED)
        signature_look(transfer.descriptor, &request, bytes, caller);
    tracer_leave();
    return moved;
}

ssize_t transfer_end(struct transfer transfer, enum trace_action action, int64_t offset,
                     ssize_t moved)
{
    return transfer_end_with(transfer, action, offset, moved, NULL, NULL);
}

ssize_t transfer_end_copy(struct transfer source, int64_t source_offset, struct transfer target,
                          int64_t target_offset, ssize_t moved)
{
    if (!source.descriptor)
        return transfer_end(target, TRACE_WRITE, target_offset, moved);
    if (!target.descriptor)
        return transfer_end(source, TRACE_READ, source_offset, moved);
    if (moved <= 0 || !tracer_enter())
        return moved;

    /* One call did both, so each side gets half of its time. */
    int64_t half = (dayu_record_now() - source.began) / 2;
    const struct trace_file *source_row = descriptor_row(source.descriptor);
    const struct trace_file *target_row = descriptor_row(target.descriptor);
    struct trace_request reading = {
        .action = TRACE_READ,
        .basis = TRACE_BASIS_COPIED,
        .peer = target_row ? target_row->id : 0,
        .offset = source_offset,
        .size = moved,
        .time = source.began,
        .busy = half,
    };
    struct trace_request writing = reading;
    writing.action = TRACE_WRITE;
    writing.peer = source_row ? source_row->id : 0;
    writing.offset = target_offset;
    writing.time += half;

    record(source, &reading);
    record(target, &writing);
    tracer_leave();
    return moved;
}
