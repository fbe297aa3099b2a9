/* The formats that DaYu reads. A new one is a folder here and a row in formats.c. */
#ifndef DAYU_FORMATS_FORMATS_H
#define DAYU_FORMATS_FORMATS_H

#include "formats/blocks.h"
#include "formats/values.h"

extern const Format plain_format, hdf5_format, netcdf3_format, zarr_format;

/* By the file's signature; plain if it has none, or cannot be read. */
const Format *format_recognise(const char *path);

/* By the signature that the tracer saw pass through an opening; plain if it saw none. */
const Format *format_of_opening(const Opening *opening);

/* Whether `file->path` is still the file that the trace saw last, so that what it holds now speaks
 * for the run. */
bool file_is_unchanged(const File *file);

/* True if both files are as the run left them, and each attribute of `copy` is equal on the object
 * of the same name in `source`. Libraries' bookkeeping and tools' history lines do not count. */
bool attributes_are_inherited(const File *copy, const File *source);

/* For the formats: whether an attribute of this name counts there. */
bool attribute_has_meaning(const char *name);

#endif
