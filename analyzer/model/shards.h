#ifndef DAYU_MODEL_SHARDS_H
#define DAYU_MODEL_SHARDS_H

#include "model/file.h"

#include <string.h>

/* Whether its `chunks` are Zarr's shards, each of which holds many. */
static inline bool dataset_is_sharded(const Dataset *dataset)
{
    return dataset->filters && strstr(dataset->filters, "sharding");
}

#endif
