/* Output may equal its input without being its copy, and equal sizes say less still. */
#ifndef DAYU_COPIES_CHANCE_H
#define DAYU_COPIES_CHANCE_H

#include "copies/digest.h"

/* Whether its command line names a tool that computes new values from each old one. */
bool step_is_known_to_compute(const Step *step);

/* A family is what one stage writes under one name, in files whose names differ in their numbers.
 * Takes from `copies` those whose family has a member among `differing`, Version: one program made
 * them all, and it does not copy. Those that a copying call made stay. */
void drop_chance_copies(GPtrArray *copies, const GPtrArray *differing, const Lineage *lineage,
                        Reader *reader);

#endif
