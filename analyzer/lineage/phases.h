/* Splits steps into phases, so that their dependencies form no cycle. */
#ifndef DAYU_LINEAGE_PHASES_H
#define DAYU_LINEAGE_PHASES_H

#include "lineage/lineage.h"

/* Makes the phases, and gives one to each version of `datasets` and to each use. */
void phases_split(Lineage *lineage, const GPtrArray *datasets, const guint *cycles);

/* From lineage->versions: makes the dependencies, and sets the phases' levels. */
void phases_connect(Lineage *lineage);

#endif
