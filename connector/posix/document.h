/* Zarr's metadata files and netCDF-3's headers are copied into the trace, since the files may be
 * gone by the time of the analysis. For use inside the tracer. */
#ifndef DAYU_POSIX_DOCUMENT_H
#define DAYU_POSIX_DOCUMENT_H

#include "descriptor.h"

bool document_has_name(const char *path);

/* Records the file's text, unless this process just did. */
void document_record(const char *path);

/* The same for the header of the netCDF-3 file of `row`, without its attributes. `written`: the
 * file is being closed, and may have changed since it was opened. */
void document_record_header(const struct descriptor *descriptor, const struct trace_file *row,
                            bool written);

#endif
