/* Which bytes of a file belong to whom, and how often they were written and read. */
#ifndef DAYU_VIZ_STRETCHES_H
#define DAYU_VIZ_STRETCHES_H

#include "base/base.h"

/* Where owners overlap, the highest wins. Datasets follow by index, which is by creation, so space
 * that was used again belongs to its last user. */
enum { OWNER_NONE, OWNER_OTHER, OWNER_METADATA, OWNER_FIRST_DATASET };

typedef struct {
    int64_t start, end;
    guint owner;
    bool written;
    guint8 reads; /* 2 stands for any more than 1 */
} Stretch;

typedef struct {
    GArray *stretches; /* Stretch; NULL while there are none */
    guint settled;     /* how many there were after the last stretches_settle() */
} Stretches;

/* Memory follows the number of distinct pieces, not of calls. */
void stretches_add(Stretches *set, const Stretch *stretch);

/* Makes the stretches disjoint and sorted, with like neighbours joined. */
void stretches_settle(Stretches *set);

#endif
