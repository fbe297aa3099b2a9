/* The members of FILE that are read here are those that glibc's getc and putc macros fix for good.
 * ftell would take the stream's lock, which another thread may hold at exit. */
#include "stream.h"

#include "transfer.h"

#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

/* glibc's _IO_CURRENTLY_PUTTING. A buffer alone proves nothing, since setvbuf makes one too. */
enum { HAS_WRITTEN = 0x800 };

void stream_register(int number, FILE *file)
{
    if (!tracer_enter())
        return;
    struct descriptor *descriptor = descriptor_entry(number);
    if (descriptor) {
        descriptor->stream.file = file;
        if (descriptor->state == DESCRIPTOR_TRACED)
            stream_mark(descriptor);
    }
    tracer_leave();
}

/* Output that is still in the buffer. A wide stream counts characters, each a byte or more. */
static int64_t count_unwritten(FILE *file)
{
    return (int64_t)__fpending(file);
}

/* The position as the program sees it; negative if there is none. */
static int64_t position_of(const struct descriptor *descriptor)
{
    FILE *file = descriptor->stream.file;
    int64_t unwritten = count_unwritten(file);
    bool appends = descriptor->mode & TRACE_MODE_APPEND;
    struct stat status;

    if (appends && (__fwriting(file) || !(descriptor->mode & TRACE_MODE_READ)))
        return fstat(descriptor->number, &status) == 0 ? status.st_size + unwritten : -1;

    /* The kernel's offset is that of the end of what was read into the buffer. */
    int64_t offset = lseek(descriptor->number, 0, SEEK_CUR);
    if (offset >= 0 && file->_mode > 0) /* wide: the buffer that the program sees is private */
        return offset + unwritten;
    const char *cursor = unwritten > 0 ? file->_IO_write_ptr : file->_IO_read_ptr;
    return offset < 0 ? -1 : offset + (cursor - file->_IO_read_end);
}

void stream_mark(struct descriptor *descriptor)
{
    struct stream *stream = &descriptor->stream;

    stream->forked = false;
    if (!stream->file)
        return;
    stream->mark = position_of(descriptor);
    stream->marked = dayu_record_now();
}

void stream_inherit(struct descriptor *descriptor)
{
    struct stream *stream = &descriptor->stream;

    if (!stream->file)
        return;
    stream_mark(descriptor);
    stream->forked = true;
    stream->read_cursor = stream->file->_IO_read_ptr;
    stream->write_cursor = stream->file->_IO_write_ptr;
}

/* An unused stream must not claim what others moved through the same offset. C++ file streams are
 * such: they open a FILE, and then call read() and write(). */
static bool was_used(const struct stream *stream)
{
    FILE *file = stream->file;

    if (!file || __fbufsize(file) == 0 || (__fwriting(file) && !(file->_flags & HAS_WRITTEN)))
        return false;
    return !stream->forked || file->_mode > 0 || stream->read_cursor != file->_IO_read_ptr ||
           stream->write_cursor != file->_IO_write_ptr;
}

static void record_range(struct descriptor *descriptor, struct trace_request request,
                         enum trace_action action, int64_t from, int64_t to)
{
    request.action = action;
    request.offset = from;
    request.size = to - from;
    if (request.size > 0)
        transfer_record(descriptor, &request);
}

static void settle(struct descriptor *descriptor, int64_t began, bool with_buffered)
{
    struct stream *stream = &descriptor->stream;
    if (!was_used(stream))
        return;

    int64_t now = dayu_record_now();
    struct trace_request request = {.time = began, .busy = now - began};
    if (began < 0)
        request = (struct trace_request){.time = stream->marked, .idle = now - stream->marked};

    FILE *file = stream->file;
    int64_t to = position_of(descriptor);
    int64_t from = atomic_exchange(&stream->mark, to);
    stream->marked = now;
    stream->forked = false;
    if (from < 0 || to <= from)
        return;
    if (!__fwriting(file)) {
        record_range(descriptor, request, TRACE_READ, from, to);
        return;
    }

    /* Output may follow input without a seek once the end of the file was met. */
    bool met_end = feof_unlocked(file);
    if (from < stream->file_end && (met_end || (descriptor->mode & TRACE_MODE_APPEND))) {
        if (met_end)
            record_range(descriptor, request, TRACE_READ, from, stream->file_end);
        from = stream->file_end;
    }
    if (!with_buffered)
        to -= count_unwritten(file);
    record_range(descriptor, request, TRACE_WRITE, from, to);
    if (to > stream->file_end)
        stream->file_end = to;
}

void stream_settle(struct descriptor *descriptor, int64_t began)
{
    settle(descriptor, began, true);
}

void stream_settle_last(struct descriptor *descriptor, bool will_flush)
{
    settle(descriptor, -1, will_flush);
}
