/* Which bytes of a file belong to whom, and how often they were written and read. */
#ifndef DAYU_VIZ_EXTENTS_H
#define DAYU_VIZ_EXTENTS_H

#include "model/base.h"

/* Where owners overlap, the highest wins. Datasets follow by index, which is by creation, so space
 * that was used again belongs to its last user. */
enum { OWNER_NONE, OWNER_OTHER, OWNER_METADATA, OWNER_FIRST_DATASET };

typedef struct {
    int64_t start, end;
    guint owner;
    bool written;
    guint8 reads; /* 2 stands for any more than 1 */
} Extent;

typedef struct {
    GArray *extents; /* Extent; NULL while there are none */
    guint settled;   /* how many there were after the last extents_settle() */
} Extents;

/* Memory follows the number of distinct pieces, not of calls. */
void extents_add(Extents *set, const Extent *extent);

/* Makes the extents disjoint and sorted, with like neighbours joined. */
void extents_settle(Extents *set);

#endif
