/* What the parts of the rule serial-writer share. */
#ifndef DAYU_RULES_SERIAL_WRITER_SERIAL_WRITER_H
#define DAYU_RULES_SERIAL_WRITER_SERIAL_WRITER_H

#include "facts/overlap.h"
#include "rules/rule.h"

/* Writers that take turns at one file. */
void serial_writer_find_locks(Inquiry *inquiry);

/* One rank that writes for all. */
void serial_writer_find_ranks(Inquiry *inquiry);

/* Plain files are logs and settings as often as not. */
static inline bool serial_writer_counts(const Access *access)
{
    return access->dataset->kind != DATASET_BYTES && !access->dataset->file->in_memory;
}

/* A finding about writes that took `serial` out of `span`, and that `lanes` could have shared. */
Finding *serial_writer_add(Inquiry *inquiry, const char *bottleneck, Time serial, Time span,
                           guint lanes, Advice advice);

#endif
