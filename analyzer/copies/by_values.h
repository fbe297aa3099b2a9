/* Finds a target's sources by the values in the files. */
#ifndef DAYU_COPIES_BY_VALUES_H
#define DAYU_COPIES_BY_VALUES_H

#include "copies/digest.h"

/* The sources of one type, by their values. It reads them as it needs to. */
typedef struct ValueIndex ValueIndex;
ValueIndex *value_index_new(Reader *reader, GPtrArray *sources);
void value_index_free(ValueIndex *index);

/* Returns the arrangement, or NULL. Compares down to `depth`, and sets `proof` to what that came
 * to. */
GArray *match_by_values(ValueIndex *index, Part *target, Depth depth, Proof *proof);

/* Whether samples differ anywhere that both sides can be read. */
bool samples_refute(Reader *reader, Part *target, const GArray *arrangement);

#endif
