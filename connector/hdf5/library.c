#include "library.h"

#include "internals.h"

#include "trace/hot.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>

static struct hdf5 copies[HDF5_MAX_COPIES];
HOT_DATA static atomic_int copy_count;
static pthread_mutex_t binding = PTHREAD_MUTEX_INITIALIZER;

static const struct {
    const char *name;
    size_t offset;
} functions[] = {
#define HDF5_FUNCTION(name) {#name, offsetof(struct hdf5, name)},
#include "functions.h"
#undef HDF5_FUNCTION
};

struct search {
    uintptr_t address, begin, end;
    const char *path;
};

static int match_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        search->begin = object->dlpi_addr + segment->p_vaddr;
        search->end = search->begin + segment->p_memsz;
        search->path = object->dlpi_name;
        if (segment->p_type == PT_LOAD && search->address >= search->begin &&
            search->address < search->end)
            return 1;
    }
    return 0;
}

static const struct hdf5 *find(uintptr_t address, int count)
{
    for (int i = 0; i < count; i++)
        if (address >= copies[i].begin && address < copies[i].end)
            return &copies[i];
    return NULL;
}

/* dlsym also searches other libraries, which may hold another copy. */
void *hdf5_function(const struct hdf5 *hdf5, const char *name)
{
    void *function = dlsym(hdf5->handle, name);
    return (uintptr_t)function >= hdf5->begin && (uintptr_t)function < hdf5->end ? function : NULL;
}

/* Stops at the first that is missing. */
static bool bind_functions(struct hdf5 *hdf5)
{
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        void *function = hdf5_function(hdf5, functions[i].name);
        if (!function)
            return false;
        memcpy((char *)hdf5 + functions[i].offset, &function, sizeof function);
    }
    return true;
}

static const struct hdf5 *add(uintptr_t address, int index)
{
    struct search search = {.address = address};
    if (index == HDF5_MAX_COPIES || !dl_iterate_phdr(match_object, &search))
        return NULL;

    struct hdf5 *hdf5 = &copies[index];
    *hdf5 = (struct hdf5){.index = index, .begin = search.begin, .end = search.end};
    /* A handle of its own has the loader go through all of the library's dependencies again. Either
     * way the library stays loaded, so no other can come to lie at these addresses. */
    hdf5->handle = RTLD_DEFAULT;
    if (!bind_functions(hdf5)) {
        hdf5->handle = dlopen(*search.path ? search.path : NULL, RTLD_LAZY | RTLD_NOLOAD);
        hdf5->incomplete = !hdf5->handle || !bind_functions(hdf5);
    }
    if (!hdf5->H5get_libversion)
        return NULL;

    hdf5->H5get_libversion(&hdf5->major, &hdf5->minor, &hdf5->release);
    hdf5_bind_internals(hdf5);
    atomic_store(&copy_count, index + 1);
    return hdf5;
}

const struct hdf5 *hdf5_bind(const void *address)
{
    pthread_mutex_lock(&binding);
    int count = atomic_load(&copy_count);
    const struct hdf5 *hdf5 = find((uintptr_t)address, count);
    if (!hdf5)
        hdf5 = add((uintptr_t)address, count);
    (void)dlerror(); /* leaves no message of ours for the program's next call */
    pthread_mutex_unlock(&binding);
    return hdf5;
}

HOT_CODE int hdf5_index(const void *address)
{
    int count = atomic_load_explicit(&copy_count, memory_order_acquire);
    if (count == 1)
        return 0;
    const struct hdf5 *hdf5 = find((uintptr_t)address, count);
    return hdf5 ? hdf5->index : 0;
}
