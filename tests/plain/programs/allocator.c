/* An allocator that, like tcmalloc, reads a file and maps memory while it starts. It aborts if it
 * is entered again meanwhile. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ARENA_BYTES = 64 << 20, ALIGNMENT = 16 };
static char *next;

__attribute__((constructor)) static void start(void)
{
    static int starting;
    char text[64];

    if (next)
        return;
    if (starting++)
        abort();
    int file = open("/proc/self/stat", O_RDONLY);
    if (read(file, text, sizeof text) <= 0 || close(file) != 0)
        abort();
    next = mmap(NULL, ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void *take(size_t size)
{
    start();
    char *block = next + ALIGNMENT;
    memcpy(next, &size, sizeof size);
    next = block + (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return block;
}

void *malloc(size_t size)
{
    return take(size);
}

void *calloc(size_t count, size_t size)
{
    return take(count * size);
}

void *realloc(void *old, size_t size)
{
    size_t old_size = 0;
    if (!old)
        return take(size);
    memcpy(&old_size, (char *)old - ALIGNMENT, sizeof old_size);
    return memcpy(take(size), old, old_size < size ? old_size : size);
}

void free(void *block)
{
    (void)block;
}
