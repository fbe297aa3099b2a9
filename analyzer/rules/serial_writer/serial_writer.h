/* What the two halves of the rule serial-writer share. */
#ifndef DAYU_RULES_SERIAL_WRITER_SERIAL_WRITER_H
#define DAYU_RULES_SERIAL_WRITER_SERIAL_WRITER_H

#include "facts/overlap.h"
#include "rules/rule.h"

/* Writers that take turns at one file. */
void serial_writer_find_locks(Inquiry *inquiry);

/* A finding about writes that took `serial` out of `span`, and that `lanes` could have shared. */
Finding *serial_writer_add(Inquiry *inquiry, const char *bottleneck, Time serial, Time span,
                           guint lanes);

#endif
