/* Finds a virtual dataset's sources as HDF5 does. */
#ifndef DAYU_VOL_VIRTUAL_SOURCE_H
#define DAYU_VOL_VIRTUAL_SOURCE_H

#include "dataset.h"

#include <limits.h>

/* The resolved path of an open file. */
bool source_own_path(const struct open_file *file, char path[PATH_MAX]);

/* Searches for the file that a mapping or external link in `view` calls `name`, also under the
 * folders in the environment's `variable`. Opens nothing. */
bool source_find_file(const struct open_file *view, const char *variable, const char *prefix,
                      const char *name, char path[PATH_MAX]);

struct source {
    bool missing;
    struct dataset *dataset; /* NULL if it is missing, or could not be looked at harmlessly */
    hid_t file;
};

/* Opens a source that HDF5 has just looked for, and writes its row. A NULL `path` stands for the
 * view's own file. Close it in any case. */
struct source source_open(struct connector *connector, struct dataset *view, const char *path,
                          const char *name, hid_t transfer_list);
void source_close(struct connector *connector, struct source *source, hid_t transfer_list);

#endif
