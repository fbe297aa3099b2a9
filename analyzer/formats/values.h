/* Reads a dataset's values in bounded memory, without padding or pointers and in this machine's
 * byte order. Errors complete a sentence about the dataset: "could not be read". */
#ifndef DAYU_FORMATS_VALUES_H
#define DAYU_FORMATS_VALUES_H

#include "model/file.h"
#include "region/boxes.h"

#define VALUES_READ_BYTES (4 << 20)

/* Each format's own state follows this, as the first member of a larger struct. */
struct Values {
    size_t width; /* of an element */
    Box extent;
    bool chunked;
    int64_t chunks[TRACE_MAX_RANK];
    int64_t max_elements; /* of one read */

    bool (*read)(Values *values, const Box *box, uint8_t *out, GError **error);
    void (*release)(Values *values);
    GByteArray *last_read;
};

void values_close(Values *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Values, values_close)

/* Starts a walk in pieces that values_read() takes. */
void values_walk(const Values *values, const Box *box, BoxWalk *walk);

/* `box` is not empty. The elements live until the next read. */
const uint8_t *values_read(Values *values, const Box *box, GError **error);

/* For the formats: `size` bytes of zeros, but for the functions. */
Values *values_new(size_t size, bool (*read)(Values *, const Box *, uint8_t *, GError **),
                   void (*release)(Values *));

/* Reverses the bytes of each `unit`. */
void values_swap(uint8_t *bytes, size_t size, size_t unit);

#endif
