/* Where CPython keeps what a stack is made of. Its functions for that need the interpreter's lock,
 * which must not be waited for inside HDF5's. The offsets are those of each version's headers. */
#ifndef DAYU_STACK_PYTHON_LAYOUT_H
#define DAYU_STACK_PYTHON_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In all versions. Those in objects count from the end of `padding`. */
enum {
    THREAD_OLDER = 8,
    OBJECT_TYPE = 8,
    OBJECT_LENGTH = 16,
    BYTES_DATA = 32,
    STRING_STATE = 32,
    CODE_NAME_AFTER_FILE = 8
};

struct python_layout {
    int minor;
    int padding; /* before each object of a free-threaded build */
    struct {
        int frame;
        int through; /* that member points to a struct, which has the frame here; -1: it does not */
    } thread;
    struct {
        int code, caller;
        int instruction; /* a pointer; an index where code has no `bytecode` */
        int copy;        /* which of the code's `copies` it runs; 0: there are none */
    } frame;
    struct {
        int first_line, file, lines, bytecode, copies;
    } code;
    struct {
        int kind_bit, ascii_data, other_data;
    } string;
};

/* NULL unless the process is a CPython of a known version. */
extern const struct python_layout *python_layout;

/* Another thread's frames may be freed at any moment, so those are `foreign`: the kernel reads
 * them, into `spare`. Returns NULL if they are gone. */
const char *python_view(uintptr_t address, size_t size, bool foreign, void *spare);

#endif
