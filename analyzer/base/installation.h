/* Where the running dayu-analyze is installed. */
#ifndef DAYU_BASE_INSTALLATION_H
#define DAYU_BASE_INSTALLATION_H

#include "base/base.h"

/* The path of `part` below the installation's prefix. The caller frees it. */
char *installed_path(const char *part);

/* The path of `part` among the libraries that the installation carries, or NULL if it has no such
 * part. The caller frees it. */
char *carried_path(const char *part);

#endif
