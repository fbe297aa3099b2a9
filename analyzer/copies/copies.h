/* Finds the outputs that hold their step's inputs unchanged. */
#ifndef DAYU_COPIES_COPIES_H
#define DAYU_COPIES_COPIES_H

#include "copies/copy.h"

typedef struct {
    int64_t min_bytes; /* a step that writes less in all is passed over */
    int64_t budget;    /* bytes of output to compare in full; samples stand for the rest */
    const File *only;  /* NULL: look at the outputs in every file */
} CopySearch;

typedef struct {
    GPtrArray *list;   /* Copy */
    Copy **by_version; /* by the target's index */
} Copies;

/* Reads the data files where the trace alone cannot tell. */
Copies *copies_find(const Lineage *lineage, const CopySearch *options);
void copies_free(Copies *copies);

/* NULL unless the version holds others unchanged. */
static inline const Copy *copy_into(const Copies *copies, const Version *version)
{
    return copies->by_version[version->index];
}

#endif
