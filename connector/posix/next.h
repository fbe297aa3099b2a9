/* The functions that the tracer stands in front of, as the next library in line defines them. */
#ifndef DAYU_POSIX_NEXT_H
#define DAYU_POSIX_NEXT_H

enum next_id {
#define FUNCTION(name) NEXT_##name,
#include "next_table.h"
#undef FUNCTION
    NEXT_COUNT
};

typedef void (*next_pointer)(void);

/* Looks them all up, so that signal handlers and vfork children never have to. */
void next_find_all(void);

next_pointer next_function(enum next_id id);

#define NEXT(name) ((__typeof__(&name))next_function(NEXT_##name))

/* With 64-bit offsets, a function and its "64" form are the same. */
#define SAME_AS(name) __attribute__((alias(#name), visibility("default")))

#endif
