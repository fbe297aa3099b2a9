#include "document.h"

#include "next.h"
#include "paths.h"
#include "trace/netcdf3.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_DOCUMENT_BYTES = 16 << 20, REMEMBERED = 1024 };

bool document_has_name(const char *path)
{
    const char *name = basename(path);
    return strcmp(name, "zarr.json") == 0 || strcmp(name, ".zarray") == 0 ||
           strcmp(name, ".zgroup") == 0 || strcmp(name, ".zattrs") == 0 ||
           strcmp(name, ".zmetadata") == 0;
}

/* Readers fetch the same metadata again and again. */
static bool is_news(uint64_t hash, uint64_t inode, uint64_t size, uint64_t changed)
{
    static _Atomic uint64_t seen[REMEMBERED];
    const uint64_t prime = 0x100000001b3;

    hash = (((hash ^ inode) * prime ^ size) * prime ^ changed) * prime;
    return atomic_exchange(&seen[hash % REMEMBERED], hash) != hash;
}

static void *borrow_memory(size_t size)
{
    void *memory = NEXT(mmap)(NULL, size, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static struct trace_event document_event(enum trace_event_kind kind, const char *path,
                                         const char *text)
{
    return (struct trace_event){
        .kind = kind,
        .path = path,
        .text = text,
        .time = dayu_record_now(),
        .task = dayu_record_task(),
    };
}

/* A long text takes several events, each with its offset. */
static void record_text(int descriptor, const char *path, int64_t size)
{
    char *text = borrow_memory(TRACE_MAX_TEXT);
    if (!text)
        return;

    struct trace_event event = document_event(TRACE_EVENT_DOCUMENT, path, text);
    while (event.number < size) {
        ssize_t length = NEXT(pread)(descriptor, text, TRACE_MAX_TEXT - 1, event.number);
        if (length <= 0)
            break;
        text[length] = '\0';
        dayu_record_append(TRACE_EVENT, &event);
        event.number += length;
    }
    munmap(text, TRACE_MAX_TEXT);
}

void document_record(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > MAX_DOCUMENT_BYTES ||
        !is_news(path_hash(path), status.st_ino, status.st_size,
                 status.st_ctim.tv_sec * 1000000000ULL + status.st_ctim.tv_nsec))
        return;
    int descriptor = NEXT(open)(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    record_text(descriptor, path, status.st_size);
    NEXT(close)(descriptor);
}

/* Only the pages that are used take memory. */
struct header_room {
    struct netcdf3_header header;
    char text[TRACE_MAX_TEXT];
    uint8_t bytes[NETCDF3_MAX_HEADER];
};

/* As in a URL, which leaves the names readable. */
static void record_escaped(struct trace_event *event, struct header_room *room, size_t size)
{
    static const char digits[] = "0123456789ABCDEF";
    char *end = room->text;

    for (size_t i = 0; i < size; i++) {
        uint8_t byte = room->bytes[i];
        if (byte > ' ' && byte <= '~' && byte != '%')
            *end++ = (char)byte;
        else
            end = mempcpy(end, (char[]){'%', digits[byte >> 4], digits[byte & 15]}, 3);
        if (i + 1 < size && end + 4 <= room->text + sizeof room->text)
            continue;
        *end = '\0';
        dayu_record_append(TRACE_EVENT, event);
        event->number += end - room->text;
        end = room->text;
    }
}

void document_record_header(const struct descriptor *descriptor, const struct trace_file *row,
                            bool written)
{
    if (!row || (!written && !is_news(descriptor->given_path_hash, descriptor->inode,
                                      descriptor->open_size, descriptor->open_mtime)))
        return;

    /* Closing a second descriptor drops the program's locks, as its own close is about to. */
    SCOPED_PATH path = dayu_record_borrow_path();
    int number = descriptor->number;
    if (!(descriptor->mode & TRACE_MODE_READ))
        number = path_of_descriptor(number, path) ? NEXT(open)(path, O_RDONLY | O_CLOEXEC) : -1;
    if (number < 0)
        return;

    struct header_room *room = borrow_memory(sizeof *room);
    if (room && !netcdf3_read(&room->header, number, room->bytes, sizeof room->bytes)) {
        struct trace_event event = document_event(TRACE_EVENT_HEADER, NULL, room->text);
        event.file = row->id;
        record_escaped(&event, room, netcdf3_drop_attributes(&room->header, room->bytes));
    }
    if (room)
        munmap(room, sizeof *room);
    if (number != descriptor->number)
        NEXT(close)(number);
}
