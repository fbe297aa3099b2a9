/* Finds the operations of other steps whose order against a write is not known. */
#ifndef DAYU_LINEAGE_RACES_H
#define DAYU_LINEAGE_RACES_H

#include "lineage/history.h"

typedef struct RaceSearch RaceSearch;

/* Needs the regions of the dataset's accesses. `writers_apart`: no two steps that ran at once
 * wrote one element. */
RaceSearch *race_search_new(const Workflow *workflow, const Dataset *dataset, bool writers_apart);
void race_search_free(RaceSearch *search);

typedef struct {
    GArray *reads; /* RegionAccess: what each step may have read before or after it; NULL: none */
    Region *contested; /* what was also written by operations that began before it */
    bool crowded;      /* too many steps raced with it, and `reads` has only some */
} Races;

/* Ask about writes in the order of their start. */
Races race_search_find(RaceSearch *search, const Access *access, const Operation *write);
/* A race whose read met the values of several writes counts as so many. */
void race_search_charge(RaceSearch *search, guint shares);

void races_clear(Races *races);

/* Whether one of the file's operations was surely over before another began. */
bool operation_precedes(const Workflow *workflow, const File *file, const Operation *earlier,
                        const Operation *later);

#endif
