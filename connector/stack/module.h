/* The program or shared library that holds an address. */
#ifndef DAYU_STACK_MODULE_H
#define DAYU_STACK_MODULE_H

#include <stdbool.h>
#include <stdint.h>

#define MODULE_BUILD_ID_TEXT 65

struct module {
    const char *name; /* as it was loaded; empty for the program */
    uintptr_t start, end;
    uintptr_t bias;              /* what the loader added to the file's addresses */
    const uint8_t *unwind_index; /* .eh_frame_hdr; NULL: none */
};

bool module_find(uintptr_t address, struct module *module);

/* Before glibc 2.35, finding a module takes the loader's lock, as throwing an exception does. */
bool module_find_locks(void);

/* In hexadecimal; empty if there is none. */
void module_build_id(const struct module *module, char text[MODULE_BUILD_ID_TEXT]);

#endif
