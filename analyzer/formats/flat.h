/* Values that lie in a file as they are, in row-major order. */
#ifndef DAYU_FORMATS_FLAT_H
#define DAYU_FORMATS_FLAT_H

#include "formats/values.h"

typedef struct {
    Box extent;
    int64_t offset, element_size;
    int64_t stride; /* from one index of the first axis to the next, if there are gaps; else 0 */
    bool swapped;
} Flat;

Values *flat_values_open(const char *path, const Flat *flat, GError **error);

#endif
