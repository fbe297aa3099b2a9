/* A file's blocks, or its datasets, as rows. */
#ifndef DAYU_REPORT_BLOCKS_H
#define DAYU_REPORT_BLOCKS_H

#include "report/requests.h"

/* Adds a line to `remarks` for each dataset with values that no row shows. */
bool blocks_write(const char *path, RowFormat format, FILE *output, GPtrArray *remarks,
                  GError **error);

bool blocks_write_datasets(const char *path, RowFormat format, FILE *output, GError **error);

#endif
