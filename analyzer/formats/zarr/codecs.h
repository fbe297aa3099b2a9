/* The codecs that turn a Zarr chunk's bytes into other bytes. */
#ifndef DAYU_FORMATS_ZARR_CODECS_H
#define DAYU_FORMATS_ZARR_CODECS_H

#include "base/base.h"

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} Buffer;

/* Undoes a codec. Returns false if the input is damaged, or would not fit. `unit` is the size of
 * the elements that were shuffled. */
typedef bool Decoder(const Buffer *input, Buffer *output, size_t unit);

/* By its name in either version of Zarr; NULL if there is none. */
Decoder *zarr_decoder(const char *name);

enum { ZARR_CHECKSUM_BYTES = 4 };

#endif
