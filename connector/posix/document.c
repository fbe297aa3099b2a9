#include "document.h"

#include "next.h"
#include "record/record.h"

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
static bool is_news(const char *path, const struct stat *status)
{
    static _Atomic uint64_t seen[REMEMBERED];
    const uint64_t prime = 0x100000001b3;
    const uint64_t facts[] = {status->st_ino, status->st_size, status->st_ctim.tv_sec,
                              status->st_ctim.tv_nsec};
    uint64_t hash = 0;

    for (; *path; path++)
        hash = (hash ^ (unsigned char)*path) * prime;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        hash = (hash ^ facts[i]) * prime;
    return atomic_exchange(&seen[hash % REMEMBERED], hash) != hash;
}

/* A long text takes several events, each with its offset. */
static void record_text(int descriptor, const char *path, int64_t size)
{
    char *text = NEXT(mmap)(NULL, TRACE_MAX_TEXT, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (text == MAP_FAILED)
        return;

    struct trace_event event = {
        .kind = TRACE_EVENT_DOCUMENT,
        .path = path,
        .text = text,
        .time = dayu_record_now(),
        .task = dayu_record_task(),
    };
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
        status.st_size > MAX_DOCUMENT_BYTES || !is_news(path, &status))
        return;
    int descriptor = NEXT(open)(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    record_text(descriptor, path, status.st_size);
    NEXT(close)(descriptor);
}
