/* Whether a copy's sources could stand in for it. That is so only if all that happened to either
 * after the copying is known to make no difference, so these list what is allowed, not what is not.
 */
#ifndef DAYU_FACTS_STAND_IN_H
#define DAYU_FACTS_STAND_IN_H

#include "facts/copies.h"

static inline bool is_certain_copy(const Facts *facts, const Version *version)
{
    const Copy *copy = facts_copy(facts, version);
    return copy && copy->confidence == CONFIDENCE_CERTAIN;
}

/* `copies` are Version, made by one stage. Returns what speaks against it, as a
 * clause that lives as long as the workflow, or NULL. */
const char *stand_in_obstacle(const Facts *facts, const GPtrArray *copies);

#endif
