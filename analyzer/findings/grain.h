/* How finely the files of each finding were seen. */
#ifndef DAYU_FINDINGS_GRAIN_H
#define DAYU_FINDINGS_GRAIN_H

#include "findings/finding.h"

/* Gives each finding that is about files the field `seen_by`, and a sentence if that is coarser
 * than their format would let its reader expect. */
void grain_tell(Inquiry *inquiry);

#endif
