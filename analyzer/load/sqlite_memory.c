#include "load/sqlite_memory.h"

#include <malloc.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

enum { GRAIN = 16, SIZES = 512 };

/* By size in grains. A block begins with the address of the next. */
static _Thread_local void *kept[SIZES];

static void *take(int size)
{
    size_t grains = ((size_t)size + GRAIN - 1) / GRAIN;
    void **block = grains < SIZES ? kept[grains] : NULL;
    if (!block)
        return malloc(grains * GRAIN);
    kept[grains] = *block;
    return block;
}

static void give_back(void *block)
{
    size_t grains = malloc_usable_size(block) / GRAIN;
    if (!grains || grains >= SIZES) {
        free(block);
        return;
    }
    *(void **)block = kept[grains];
    kept[grains] = block;
}

static void *resize(void *block, int size)
{
    void *resized = take(size);
    size_t held = malloc_usable_size(block);
    if (resized) {
        memcpy(resized, block, held < (size_t)size ? held : (size_t)size);
        give_back(block);
    }
    return resized;
}

static int size_of(void *block)
{
    return (int)malloc_usable_size(block);
}

void sqlite_memory_configure(void)
{
    /* Its count of memory takes a lock, for which the threads that load a trace would queue. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    sqlite3_mem_methods methods;
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &methods);
    methods.xMalloc = take;
    methods.xFree = give_back;
    methods.xRealloc = resize;
    methods.xSize = size_of;
    sqlite3_config(SQLITE_CONFIG_MALLOC, &methods);
}

void sqlite_memory_release(void)
{
    for (size_t grains = 1; grains < SIZES; grains++)
        while (kept[grains])
            free(take((int)grains * GRAIN));
}
