/* When openings really wrote. A file's stamp proves no more than that, however long it was open. */
#ifndef DAYU_INGEST_WRITING_H
#define DAYU_INGEST_WRITING_H

#include "load/recording.h"

/* In the process's own times. */
typedef struct {
    int64_t first, last; /* the beginnings of its first and last write */
    int64_t grown;       /* and of the first that reached furthest */
    int64_t reach;
} Writing;

/* Reads all requests. Maps each file row that wrote to its Writing. */
GHashTable *writings_find(const GPtrArray *recordings);

#endif
