/* Absolute, resolved paths, each written to PATH_MAX bytes. Both fail if `path` is NULL. */
#ifndef DAYU_POSIX_PATHS_H
#define DAYU_POSIX_PATHS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

bool path_of_descriptor(int descriptor, char *path);

/* Of the entry `name` in the folder `at`, as rename and unlink see it: a symbolic link in the last
 * place is not followed. */
bool path_of_entry(int at, const char *name, char *path);

uint64_t path_hash(const char *path);

#endif
