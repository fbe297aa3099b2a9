/* Whose code a frame is: the user's, an I/O library's, or the runtime's. */
#ifndef DAYU_SITES_OWNERS_H
#define DAYU_SITES_OWNERS_H

#include "sites/symbols.h"

typedef enum {
    ROLE_USER,
    ROLE_LIBRARY,
    ROLE_RUNTIME,
    ROLE_WAITING, /* the runtime's means of waiting for other threads */
    ROLE_TOOL     /* a whole program that its users do not edit */
} Role;

typedef struct {
    Role role;
    Library library;
} Owner;

/* Of a Python file, or of a program or shared library as a whole. */
Owner owner_of_code(const struct trace_code *code);

/* Whether a command runs a compiler, an assembler or a linker, whose I/O nobody can change. */
bool command_builds(const char *command);

/* Of a function within the user's module, which may be linked or inlined from elsewhere. */
Owner owner_of_place(const Place *place);

#endif
