/* Where the running dayu-analyze is installed. */
#ifndef DAYU_MODEL_INSTALLATION_H
#define DAYU_MODEL_INSTALLATION_H

#include "model/base.h"

/* The path of `part` below the installation's prefix. The caller frees it. */
char *installed_path(const char *part);

/* The path of `part` among the libraries that the installation carries, or NULL if it has no such
 * part. The caller frees it. */
char *carried_path(const char *part);

#endif
