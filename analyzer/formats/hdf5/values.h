/* Reads a dataset's values in bounded memory, without padding or pointers and in this machine's
 * byte order. */
#ifndef DAYU_FORMATS_HDF5_VALUES_H
#define DAYU_FORMATS_HDF5_VALUES_H

#include "formats/hdf5/library.h"
#include "region/boxes.h"
#include "trace/element.h"

typedef struct {
    Handle dataset, space, type;
    int descriptor; /* of a plain file, else -1 */
    struct element element;
    Box extent;
    bool chunked;
    int64_t chunks[TRACE_MAX_RANK];
    int64_t max_elements; /* of one read */
    GByteArray *raw, *packed;
} Values;

/* NULL if it cannot be opened, or holds references. `element_bytes` is an element's mean size with
 * its variable-length parts. */
Values *values_open(hid_t file, const char *name, int64_t element_bytes);
Values *values_open_plain(const char *path, int64_t size);
void values_close(Values *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Values, values_close)

/* Starts a walk in pieces that values_read() takes. */
void values_walk(const Values *values, const Box *box, BoxWalk *walk);

/* Elements of element.width bytes, which live until the next read. NULL if reading fails. */
const uint8_t *values_read(Values *values, const Box *box);

#endif
