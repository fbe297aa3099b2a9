/* Zarr's metadata and chunk keys, in versions 2 and 3. The text is the traced program's, and may be
 * anything. */
#ifndef DAYU_FORMATS_ZARR_METADATA_H
#define DAYU_FORMATS_ZARR_METADATA_H

#include "model/workflow.h"

#include <jansson.h>

typedef enum { ZARR_NOTHING, ZARR_GROUP, ZARR_ARRAY } ZarrKind;

#define ZARR_MAX_CHUNK_LENGTH ((int64_t)1 << 31)

typedef struct {
    char name[64]; /* as in Dataset.type */
    char kind;     /* NumPy's letter */
    int64_t size;  /* 0: variable or unknown */
    int64_t unit;  /* the size of the numbers that make up an element */
    bool big_endian;
} ZarrType;

/* NULL if the text is no JSON. All numbers become reals. */
json_t *zarr_parse(const char *text);

const char *zarr_text_at(const json_t *object, const char *key);

/* Of a codec, a type or an encoding of keys; "" if it has none. */
const char *zarr_name_of(const json_t *item);

/* These return the rank, or -1. Chunks are those that are files. */
int zarr_read_lengths(const json_t *list, int64_t least, int64_t limit, int64_t *lengths);
int zarr_read_shape(const json_t *metadata, int64_t *lengths);
int zarr_read_chunks(const json_t *metadata, int64_t *lengths);

ZarrType zarr_read_type(const json_t *metadata);

/* Whether a file of this name holds metadata. */
bool zarr_is_metadata_name(const char *name);

/* What the metadata file `name` says that its folder is. */
ZarrKind zarr_kind(const char *name, const json_t *metadata);

/* Calls `visit` for each metadata file of which a consolidated one holds a copy, with its path from
 * the same folder. */
void zarr_visit_consolidated(json_t *metadata,
                             void (*visit)(const char *path, json_t *copy, void *context),
                             void *context);

/* Takes an array's shape, type and filters. Its chunks are those that are files: shards, if any. */
void zarr_describe(Workflow *workflow, const json_t *metadata, Dataset *dataset);

/* Whether an array's metadata or attributes make it the axis of the name `name`. */
bool zarr_is_coordinate(const json_t *metadata, const char *name);

/* Reads a key such as "c/0/1" or "0.1" as a chunk's place in the grid. */
bool zarr_parse_key(const char *key, int rank, int64_t *place);

#endif
