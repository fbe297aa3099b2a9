/* The formats that DaYu reads. A new one is a folder here and a row in formats.c. */
#ifndef DAYU_FORMATS_FORMATS_H
#define DAYU_FORMATS_FORMATS_H

#include "formats/blocks.h"
#include "formats/values.h"

/* Those that ingest/ gives to what the tracers recorded. */
extern const Format plain_format, hdf5_format, zarr_format;

/* By the file's signature; plain if it has none, or cannot be read. */
const Format *format_recognise(const char *path);

/* Whether `file->path` is still the file that the trace saw last, so that what it holds now speaks
 * for the run. */
bool file_is_unchanged(const File *file);

#endif
