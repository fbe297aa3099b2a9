/* Sites, as reports show them. */
#ifndef DAYU_REPORT_SITES_H
#define DAYU_REPORT_SITES_H

#include "model/workflow.h"

#include <jansson.h>

/* An array of the Sites in the list, which may be NULL. Those without a frame are left out. */
json_t *sites_json(const GPtrArray *sites);

/* "run.py:12 in simulate", "tour.ipynb, cell 3, line 2" or "model in solve (compile with -g for
 * lines)". */
char *say_frame(const Workflow *workflow, const Frame *frame);

/* For a site in an installed package, the line outside that led there; else NULL. */
const Frame *site_entry(const Site *site);

#endif
