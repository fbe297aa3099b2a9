/* Chunks that a write leaves in the cache are packed and stored later, by the call that flushes or
 * closes their file. netCDF's large caches put nearly all of a small file's cost there. This gives
 * that time back to the datasets. */
#ifndef DAYU_FACTS_DEFERRED_H
#define DAYU_FACTS_DEFERRED_H

#include "facts/facts.h"

/* Both in seconds. What one access gains, its file's openings lose. */
double deferred_to_access(const Facts *facts, const Access *access);
double deferred_from_opening(const Facts *facts, const Opening *opening);

#endif
