/* Where the time went, for the reports. */
#ifndef DAYU_REPORT_HOTSPOTS_H
#define DAYU_REPORT_HOTSPOTS_H

#include "facts/hotspots.h"
#include "pipeline/analysis.h"
#include "report/terminal.h"

#include <jansson.h>

json_t *hotspot_json(const Hotspot *hotspot);

/* "reading out/t_*.h5:/x (12 files)". The caller frees it. */
char *hotspot_subject(const Workflow *workflow, const Hotspot *hotspot);

/* "22 MiB in 54 calls at 11 MiB/s; i2, deflate; 93% unpacking, 4% storage". Likewise. */
char *hotspot_details(const Hotspot *hotspot);

void hotspots_put_text(const Analysis *analysis, guint most, Terminal *terminal, int indent);

#endif
