/* A file as Kerchunk references: a Zarr v2 store whose chunks are ranges of the file. */
#ifndef DAYU_EXPORT_KERCHUNK_H
#define DAYU_EXPORT_KERCHUNK_H

#include "base/base.h"

#include <stdio.h>

/* Adds a line to `remarks` for each dataset that Zarr cannot show, and leaves it out. */
bool kerchunk_write(const char *path, FILE *output, GPtrArray *remarks, GError **error);

#endif
