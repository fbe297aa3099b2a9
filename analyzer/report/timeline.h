/* The run in the Trace Event format, which Perfetto reads. */
#ifndef DAYU_REPORT_TIMELINE_H
#define DAYU_REPORT_TIMELINE_H

#include "lineage/lineage.h"

#include <stdio.h>

/* `limit` bounds the spans of I/O, as in spans_collect(), and also the arrows. */
void timeline_write(const Lineage *lineage, guint limit, FILE *output);

#endif
