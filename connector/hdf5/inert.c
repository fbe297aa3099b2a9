#include "inert.h"

#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define MOST_CLASS_BYTES 4096
#define HIGHEST_CLASS_VERSION 64

/* How the class of every release begins. */
struct class_head {
    unsigned version;
    int value;
    const char *name;
};

struct search {
    const char *address;
    const struct class_head *found;
    size_t readable;
};

static const char *segment_begin(const struct dl_phdr_info *object, int index)
{
    return (const char *)object->dlpi_addr + object->dlpi_phdr[index].p_vaddr;
}

static bool holds(const struct dl_phdr_info *object, const char *address, size_t size)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t offset = (uintptr_t)address - (uintptr_t)segment_begin(object, i);
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_R) && segment->p_memsz >= size &&
            offset <= segment->p_memsz - size)
            return true;
    }
    return false;
}

static bool is_native(const struct dl_phdr_info *object, const struct class_head *head)
{
    return head->version <= HIGHEST_CLASS_VERSION && head->value == H5_VOL_NATIVE &&
           holds(object, head->name, sizeof H5VL_NATIVE_NAME) &&
           memcmp(head->name, H5VL_NATIVE_NAME, sizeof H5VL_NATIVE_NAME) == 0;
}

/* A table of words could begin alike, but would not go on with a class's many functions. */
static bool has_callbacks(const struct dl_phdr_info *object, const struct class_head *head)
{
    const char *const *words = (const char *const *)head;
    size_t count = sizeof(H5VL_class_t) / sizeof *words, callbacks = 0;
    for (size_t i = 0; i < count; i++)
        callbacks += holds(object, words[i], 1);
    return callbacks > count / 2;
}

static int search_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    if (!holds(object, search->address, 1))
        return 0;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_R))
            continue;
        const char *at = segment_begin(object, i), *end = at + segment->p_filesz;
        at += -(uintptr_t)at % sizeof(void *);
        for (; at + sizeof(H5VL_class_t) <= end; at += sizeof(void *)) {
            const struct class_head *head = (const struct class_head *)at;
            if (is_native(object, head) && has_callbacks(object, head)) {
                *search = (struct search){search->address, head, end - at};
                return 1;
            }
        }
    }
    return 1;
}

const H5VL_class_t *hdf5_inert_class(const void *address, const char *name, int value)
{
    struct search search = {.address = address};
    dl_iterate_phdr(search_object, &search);
    /* Never freed: the plugin does not learn when HDF5 has made its copy. */
    struct class_head *class = search.found ? calloc(1, MOST_CLASS_BYTES) : NULL;
    if (!class)
        return NULL;
    memcpy(class, search.found,
           search.readable < MOST_CLASS_BYTES ? search.readable : MOST_CLASS_BYTES);
    class->name = name;
    class->value = value;
    return (const H5VL_class_t *)class;
}
