#include "record/slots.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

/* The loader protects whole pages only. */
static int protects(struct dl_phdr_info *object, size_t size, void *slot)
{
    (void)size;
    uintptr_t page_size = (uintptr_t)getpagesize();
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_GNU_RELRO && (uintptr_t)slot >= start &&
            (uintptr_t)slot < (start + segment->p_memsz) / page_size * page_size)
            return 1;
    }
    return 0;
}

bool dayu_record_fill_slot(void **slot, void *function)
{
    size_t page_size = (size_t)getpagesize();
    void *page = (char *)slot - (uintptr_t)slot % page_size;
    bool protected = dl_iterate_phdr(protects, (void *)slot);

    if (protected && mprotect(page, page_size, PROT_READ | PROT_WRITE) < 0)
        return false;
    __atomic_store_n(slot, function, __ATOMIC_RELEASE);
    if (protected)
        mprotect(page, page_size, PROT_READ);
    return true;
}
