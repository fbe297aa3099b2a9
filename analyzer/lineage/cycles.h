/* Finds the steps that feed each other. */
#ifndef DAYU_LINEAGE_CYCLES_H
#define DAYU_LINEAGE_CYCLES_H

#include "lineage/lineage.h"

/* By step index: a number that it shares with the steps that it both feeds and depends on, through
 * the versions of `datasets`, or 0 if there are none. The caller frees it. */
guint *cycles_find(const Lineage *lineage, const GPtrArray *datasets);

#endif
