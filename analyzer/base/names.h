/* Parts and patterns of the names of files and datasets. */
#ifndef DAYU_BASE_NAMES_H
#define DAYU_BASE_NAMES_H

#include "base/base.h"

/* It points into `path`. */
const char *last_component(const char *path);

/* What names that differ only in their numbers share: "out/step_*.h5". The digits of an extension
 * are no number. The caller frees it. */
char *name_pattern(const char *name);

/* For sorting an array of strings. */
int names_compare(const void *first, const void *second);

#endif
