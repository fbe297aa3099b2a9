/* Zarr's metadata and chunk keys, in versions 2 and 3. The text is the traced program's, and may be
 * anything. */
#ifndef DAYU_FORMATS_ZARR_METADATA_H
#define DAYU_FORMATS_ZARR_METADATA_H

#include "model/workflow.h"

#include <jansson.h>

typedef enum { ZARR_NOTHING, ZARR_GROUP, ZARR_ARRAY } ZarrKind;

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
