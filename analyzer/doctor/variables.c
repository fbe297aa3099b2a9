#include "doctor/variables.h"

#include "base/installation.h"

#include <string.h>

#define BLANKS " \t\n\r"

const char other_connector_advice[] =
    "Leave the variable to dayu-run, or stack DaYu over that connector: "
    "HDF5_VOL_CONNECTOR=\"dayu under_vol=ITS_NUMBER;under_info={ITS_OPTIONS}\".";

char *connector_name(const char *value)
{
    const char *start = value ? value + strspn(value, BLANKS) : "";
    return g_strndup(start, strcspn(start, ";," BLANKS));
}

char *plugin_folder(const char *value, char **missing)
{
    /* The conda package links the plugin into the default folder of its environment's HDF5. */
    g_autofree char *beside = installed_path("lib/hdf5/plugin");
    g_auto(GStrv) folders = g_strsplit(value ? value : beside, ":", -1);
    for (char **folder = folders; *folder; folder++) {
        if (!**folder)
            continue;
        g_autofree char *plugin = g_build_filename(*folder, DAYU_PLUGIN_FILE, NULL);
        if (g_file_test(plugin, G_FILE_TEST_EXISTS))
            return g_strdup(*folder);
        if (missing && !*missing && !g_file_test(*folder, G_FILE_TEST_IS_DIR))
            *missing = g_strdup(*folder);
    }
    return NULL;
}
