/* What the two halves of the rule serial-writer share. */
#ifndef DAYU_RULES_SERIAL_WRITER_H
#define DAYU_RULES_SERIAL_WRITER_H

#include "rules/overlap.h"
#include "rules/rule.h"

/* Writers that take turns at one file. */
void serial_writer_find_locks(Analysis *analysis);

/* A finding about writes that took `serial` out of `span`, and that `lanes` could have shared. */
Finding *serial_writer_add(Analysis *analysis, const char *bottleneck, Time serial, Time span,
                           guint lanes);

#endif
