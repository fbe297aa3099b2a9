/* Which bytes of a file belong to whom, and whether what was written to them was read. */
#ifndef DAYU_VIZ_STRETCHES_H
#define DAYU_VIZ_STRETCHES_H

#include "base/base.h"

/* Where owners overlap, the highest wins. Datasets follow by index, which is by creation, so space
 * that was used again belongs to its last user. */
enum { OWNER_NONE, OWNER_OTHER, OWNER_METADATA, OWNER_FIRST_DATASET };

typedef struct {
    int64_t start, end;
    guint owner;
    /* Moments, which count from 1; 0: never. */
    guint written; /* the last */
    guint read[2]; /* the last, and the one before it */
} Stretch;

typedef struct {
    GArray *stretches; /* Stretch; NULL while there are none */
    guint settled;     /* how many there were after the last settling */
} Stretches;

/* Memory follows the number of distinct pieces, not of calls. */
void stretches_add(Stretches *set, const Stretch *stretch);

/* Makes the stretches disjoint and sorted, and joins neighbours of one owner and one use. */
void stretches_finish(Stretches *set);

enum {
    USE_WRITTEN = 1,
    USE_READ = 2,
    USE_READ_AGAIN = 4, /* with no write between the two reads */
    USE_REWRITTEN = 8   /* after its last read */
};

guint stretch_use(const Stretch *stretch);

#endif
