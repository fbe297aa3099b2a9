/* The lines of source that a finding is about. */
#ifndef DAYU_FINDINGS_FINDING_SITES_H
#define DAYU_FINDINGS_FINDING_SITES_H

#include "findings/finding.h"

/* Where its steps read, wrote, opened or created its subjects, whichever its advice would change:
 * one Site for each line, the costliest first. Each has a frame. Free with g_ptr_array_unref(). */
GPtrArray *finding_sites(const Workflow *workflow, const Finding *finding);

#endif
