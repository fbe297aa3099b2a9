/* The copies that can be found within the settings' limits, and the steps that only copy. */
#ifndef DAYU_FACTS_COPIES_H
#define DAYU_FACTS_COPIES_H

#include "copies/copies.h"
#include "facts/facts.h"

const Copies *facts_copies(const Facts *facts);

/* NULL unless the version holds others unchanged. */
static inline const Copy *facts_copy(const Facts *facts, const Version *version)
{
    return copy_into(facts_copies(facts), version);
}

/* Whether others may need attributes that the step gave its copy in `file`, and that its sources
 * may lack. */
bool sets_own_attributes(const Facts *facts, const Step *step, const File *file);

/* Why the workflow cannot do without the step, as a sentence to free; NULL if it can. */
char *reason_to_keep_step(const Facts *facts, const Step *step);

/* A step of another stage that later wrote or resized the copy, and so would change its sources;
 * else NULL. */
const Step *copy_updater(const Version *copy);

#endif
