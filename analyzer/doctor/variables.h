/* The variables that select a connector, read as HDF5 reads them. */
#ifndef DAYU_DOCTOR_VARIABLES_H
#define DAYU_DOCTOR_VARIABLES_H

#include "base/base.h"

extern const char other_connector_advice[];

/* The first word of HDF5_VOL_CONNECTOR's value; "" for NULL. The caller frees it. */
char *connector_name(const char *value);

/* The first folder of HDF5_PLUGIN_PATH's value that holds the plugin, or NULL. For a NULL value,
 * HDF5's own folder is tried. Sets *missing to a folder before it that does not exist, if
 * `missing` is given. The caller frees both. */
char *plugin_folder(const char *value, char **missing);

#endif
