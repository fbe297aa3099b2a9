/* Chunk shapes that fit the way in which a dataset is used. */
#ifndef DAYU_FACTS_CHUNKING_H
#define DAYU_FACTS_CHUNKING_H

#include "model/shards.h"
#include "model/workflow.h"

#include <jansson.h>

/* The selection that accounts for most of an access's calls. */
typedef struct {
    int64_t lengths[TRACE_MAX_RANK]; /* of one block of one call */
    int axis;                        /* along which the calls move; -1: not known */
} Pattern;

/* False if no call's selection is known. */
bool pattern_of_access(const Access *access, Pattern *pattern);

/* How many chunks all the calls touch, counting a chunk again for each call. */
double chunks_touched(const Access *access, const int64_t *chunks);

/* How many chunks lie in the box around what it read or wrote. */
double chunks_around(const Access *access, const int64_t *chunks);

/* Scales `chunks` to between `least` and `most` bytes, as far as the dataset's shape allows. It
 * grows along `axis` first, unless that is -1. */
void chunks_fit(const Dataset *dataset, int64_t *chunks, int axis, int64_t least, int64_t most);

double chunks_size(const Dataset *dataset, const int64_t *chunks);

json_t *chunks_json(const Dataset *dataset, const int64_t *chunks);

#endif
