/* Asks as `lfs getstripe` does, through the file's folder: closing a second descriptor of the file
 * would drop the program's locks. The numbers and layouts are those of Lustre's lustre_user.h. */
#include "record/stripes.h"

#include "record/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define LUSTRE_MAGIC 0x0bd00bd0
#define GET_FILE_STRIPES _IOWR('i', 21, void *) /* IOC_MDC_GETFILESTRIPE */
#define ANSWER_BYTES 65536                      /* the most that a layout takes */
#define SMALLEST_FILE (1 << 20)
#define KNOWN_FILES 64
#define MOST_STRIPES 2000 /* larger counts are wishes, such as "all" */

enum { PLAIN = 0x0bd10bd0, POOLED = 0x0bd30bd0, COMPOSITE = 0x0bd60bd0 };

struct plain_layout {
    uint32_t magic, pattern;
    uint32_t object[4];
    uint32_t stripe_size;
    uint16_t stripe_count, generation;
};

/* A progressive layout gives each range of the file a plain one. */
struct composite_layout {
    uint32_t magic, size, generation;
    uint16_t flags, count;
    uint32_t unused[4];
    struct component {
        uint32_t id, flags;
        uint64_t start, end;
        uint32_t offset, size;
        uint32_t unused[4];
    } components[];
};

static const struct plain_layout *layout_at(const char *answer, uint64_t offset)
{
    const struct composite_layout *whole = (const void *)answer;
    if (whole->magic != COMPOSITE)
        return (const void *)answer;
    size_t room = (ANSWER_BYTES - sizeof *whole) / sizeof *whole->components;
    for (size_t i = 0; i < whole->count && i < room; i++) {
        const struct component *part = &whole->components[i];
        if (part->start <= offset && offset < part->end &&
            part->offset <= ANSWER_BYTES - sizeof(struct plain_layout))
            return (const void *)(answer + part->offset);
    }
    return NULL;
}

/* `answer` holds the file's name on the way in. */
static bool ask(const char *path, char *answer)
{
    const char *name = basename(path);
    size_t length = (size_t)(name - path);
    if (!length || strlen(path) >= PATH_MAX)
        return false;
    *(char *)mempcpy(answer, path, length) = '\0';
    dayu_record_hide_begin();
    int folder = open(answer, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    dayu_record_hide_end();
    if (folder < 0)
        return false;
    memcpy(answer, name, strlen(name) + 1);
    bool answered = ioctl(folder, GET_FILE_STRIPES, answer) == 0;
    close(folder);
    return answered;
}

/* A file that has doubled is asked about again, as it may have grown into another component. */
static bool is_new(const struct trace_file *file)
{
    static uint64_t known[KNOWN_FILES];
    uint64_t key = (uint64_t)file->inode << 6 | (uint64_t)__builtin_clzll(file->close_size);
    return __atomic_exchange_n(&known[(uint64_t)file->inode % KNOWN_FILES], key,
                               __ATOMIC_RELAXED) != key;
}

void dayu_record_stripes(struct trace_file *stored, const char *path)
{
    int error = errno;
    bool wanted = stored->close_size >= SMALLEST_FILE &&
                  files_system_type(stored->device, -1, path) == LUSTRE_MAGIC && is_new(stored);
    char *answer = wanted ? calloc(1, ANSWER_BYTES) : NULL;
    const struct plain_layout *layout =
        answer && ask(path, answer) ? layout_at(answer, (uint64_t)stored->close_size - 1) : NULL;
    if (layout && (layout->magic == PLAIN || layout->magic == POOLED) &&
        layout->stripe_count <= MOST_STRIPES) {
        stored->stripe_size = layout->stripe_size;
        stored->stripes = layout->stripe_count;
    }
    free(answer);
    errno = error;
}
