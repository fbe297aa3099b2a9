/* How Lustre spreads a file over its storage targets. */
#ifndef DAYU_RECORD_STRIPES_H
#define DAYU_RECORD_STRIPES_H

#include "record/record.h"

/* Gives a stored file row, once it is closed, the stripes of its last byte. Does nothing on other
 * file systems, for a small file, or if this process has just asked about the same file. */
DAYU_EXPORT void dayu_record_stripes(struct trace_file *stored, const char *path);

#endif
