/* Zarr's metadata files are copied into the trace, since the store may be gone by the time of the
 * analysis. For use inside the tracer. */
#ifndef DAYU_POSIX_DOCUMENT_H
#define DAYU_POSIX_DOCUMENT_H

#include <stdbool.h>

bool document_has_name(const char *path);

/* Records the file's text, unless this process just did. */
void document_record(const char *path);

#endif
