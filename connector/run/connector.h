/* The variables that make HDF5 load the VOL plugin. */
#ifndef DAYU_RUN_CONNECTOR_H
#define DAYU_RUN_CONNECTOR_H

/* Sets HDF5_VOL_CONNECTOR, keeping what the user had there. */
void connector_choose(void);

/* Sets a variable, and its key in the connector string if that would otherwise overrule it. */
void connector_set_option(const char *variable, const char *key, const char *value);

/* Sets HDF5_PLUGIN_PATH for `program`, which may be NULL. Fails if the plugin is missing. */
void connector_find_plugins(const char *prefix, const char *program);

#endif
