/* How a Zarr array's values become the bytes of its files, as its metadata tells. */
#ifndef DAYU_FORMATS_ZARR_ENCODING_H
#define DAYU_FORMATS_ZARR_ENCODING_H

#include "formats/zarr/codecs.h"
#include "region/region.h"

#include <jansson.h>

enum { ZARR_MAX_LEVELS = 4, ZARR_MAX_CODECS = 8, ZARR_MAX_FILL = 16 };

/* Level 0 is a file. Each level but the last is a shard of the next, with an index of them. */
typedef struct {
    int64_t shape[TRACE_MAX_RANK];
    bool index_first, index_big_endian;
    int64_t index_size;
} ZarrLevel;

typedef struct {
    Box extent;
    size_t width;           /* of an element */
    size_t swap_unit;       /* the size of the numbers whose bytes are in the other order; else 1 */
    const char *key_prefix; /* "c" or "" */
    char separator;

    ZarrLevel levels[ZARR_MAX_LEVELS];
    int level_count;

    /* Of the last level. */
    size_t chunk_bytes;
    int order[TRACE_MAX_RANK]; /* the axes as stored, the slowest first */
    struct {
        Decoder *decode;
        size_t unit;
    } codecs[ZARR_MAX_CODECS]; /* in the order of writing */
    int codec_count;

    bool fill_known;
    uint8_t fill[ZARR_MAX_FILL]; /* in this machine's order; a wider element goes on in zeros */
} ZarrEncoding;

/* The error completes a sentence about the array: "uses the codec lzma". */
bool zarr_encoding_read(ZarrEncoding *encoding, const json_t *metadata, GError **error);

#endif
