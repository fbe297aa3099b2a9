#include "stack/module.h"

#include <link.h>
#include <string.h>

#define SMALLEST_PAGE 4096

/* glibc's own declaration is missing where DaYu is built for older systems too. */
struct found_object {
    uint64_t flags;
    uintptr_t start, end;
    const struct link_map *map;
    const uint8_t *unwind_index;
    uint64_t reserved[7];
};
extern int find_object(uintptr_t address, struct found_object *found) __asm__("_dl_find_object")
    __attribute__((weak));

bool module_find_locks(void)
{
    return !find_object;
}

/* The address that is sought comes in `start`. */
static int visit(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct module *sought = data;
    struct module module = {.name = info->dlpi_name, .bias = info->dlpi_addr};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = module.bias + segment->p_vaddr;
        if (segment->p_type == PT_GNU_EH_FRAME)
            module.unwind_index = (const uint8_t *)start;
        if (segment->p_type == PT_LOAD) {
            module.start = module.end ? module.start : start;
            module.end = start + segment->p_memsz;
        }
    }
    if (sought->start < module.start || sought->start >= module.end)
        return 0;
    *sought = module;
    return 1;
}

bool module_find(uintptr_t address, struct module *module)
{
    if (module_find_locks()) {
        module->start = address;
        return dl_iterate_phdr(visit, module);
    }
    struct found_object found;
    if (find_object(address, &found) != 0)
        return false;
    *module = (struct module){found.map->l_name, found.start, found.end, found.map->l_addr,
                              found.unwind_index};
    return true;
}

static size_t padded(size_t size)
{
    return (size + 3) / 4 * 4;
}

static void find_build_id(const uint8_t *notes, size_t size, char *text)
{
    const uint8_t *end = notes + size;
    while (end - notes >= (long)sizeof(ElfW(Nhdr))) {
        const ElfW(Nhdr) *note = (const void *)notes;
        const uint8_t *name = notes + sizeof *note, *id = name + padded(note->n_namesz);
        notes = id + padded(note->n_descsz);
        if (notes > end || note->n_type != NT_GNU_BUILD_ID || note->n_namesz != sizeof "GNU" ||
            memcmp(name, "GNU", sizeof "GNU") != 0 || note->n_descsz > MODULE_BUILD_ID_TEXT / 2)
            continue;
        for (size_t i = 0; i < note->n_descsz; i++) {
            *text++ = "0123456789abcdef"[id[i] >> 4];
            *text++ = "0123456789abcdef"[id[i] & 15];
        }
        *text = '\0';
        return;
    }
}

/* Only the first page is sure to be mapped as it lies in the file, and linkers put the id there. */
void module_build_id(const struct module *module, char text[MODULE_BUILD_ID_TEXT])
{
    const uint8_t *page = (const uint8_t *)module->start;
    const ElfW(Ehdr) *header = (const void *)page;
    text[0] = '\0';
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_phoff + header->e_phnum * sizeof(ElfW(Phdr)) > SMALLEST_PAGE)
        return;
    const ElfW(Phdr) *segments = (const void *)(page + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++)
        if (segments[i].p_type == PT_NOTE &&
            segments[i].p_offset + segments[i].p_filesz <= SMALLEST_PAGE)
            find_build_id(page + segments[i].p_offset, segments[i].p_filesz, text);
}
