/* Finds a target's sources from the trace alone. */
#ifndef DAYU_COPIES_BY_RECORDS_H
#define DAYU_COPIES_BY_RECORDS_H

#include "copies/digest.h"

/* The sources of one type, in the sets that programs tend to gather. */
typedef struct SetIndex SetIndex;
SetIndex *set_index_new(GPtrArray *sources);
void set_index_free(SetIndex *index);

/* Comes before the search for each target, in the order of their last writes. */
void set_index_turn_to(SetIndex *index, const Part *target);

/* Both return the arrangement, or NULL. */
GArray *match_by_fingerprints(SetIndex *index, const Part *target, Proof *proof);

/* Considers only the sets that neither fingerprints nor files could judge. */
GArray *match_by_counts(SetIndex *index, Part *target, Reader *reader);

#endif
