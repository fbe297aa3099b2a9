#include "connector.h"

#include "request.h"
#include "variables.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CONNECTOR "HDF5_VOL_CONNECTOR"
#define PLUGIN_PATH "HDF5_PLUGIN_PATH"
#define SPACES " \t\r\n"

/* Connectors that finish each call in the native one before they return. Over any other, such as
 * an asynchronous or a remote one, times and offsets would be wrong. */
static const struct {
    const char *name;
    int value;
} stackable[] = {{"pass_through", 1}, {"pass_through_ext", 517}};

static const char *users_string(void)
{
    const char *string = getenv(CONNECTOR);
    return string ? string + strspn(string, SPACES) : "";
}

void connector_choose(void)
{
    const char *string = users_string();
    const char *name = text_format("%.*s", (int)strcspn(string, ";," SPACES), string);
    const char *options = string + strlen(name);
    options += strspn(options, ";," SPACES);

    if (!*name || strcmp(name, "native") == 0 || strcmp(name, "dayu") == 0) {
        variable_set(CONNECTOR, *options ? text_format("dayu %s", options) : "dayu");
        return;
    }
    for (size_t i = 0; i < sizeof stackable / sizeof *stackable; i++) {
        if (strcmp(name, stackable[i].name) == 0) {
            variable_set(CONNECTOR, text_format("dayu under_vol=%d;under_info={%s}",
                                                stackable[i].value, options));
            return;
        }
    }
    fprintf(stderr,
            "dayu-run: keeping the connector %s, so HDF5 files are traced as plain files only. To "
            "stack over it, set " CONNECTOR "=\"dayu under_vol=ITS_NUMBER;under_info={%s}\"\n",
            name, options);
}

void connector_set_option(const char *variable, const char *key, const char *value)
{
    const char *string = users_string();
    bool mentioned = strcasestr(string, key) || (!strcmp(key, "dir") && strcasestr(string, "path"));

    variable_set(variable, value);
    if (mentioned && strncmp(string, "dayu ", strlen("dayu ")) == 0) {
        char quote = strchr(value, '"') ? '\'' : '"';
        variable_set(CONNECTOR, text_format("%s;%s=%c%s%c", string, key, quote, value, quote));
    }
}

/* HDF5 gives up its search at a folder that is missing. */
static void add_if_present(const char *folder)
{
    char *resolved = realpath(folder, NULL);
    if (resolved && !strchr(resolved, ':'))
        variable_append(PLUGIN_PATH, resolved);
    free(resolved);
}

static void add_beside(const char *programs, size_t length)
{
    if (length > 0)
        add_if_present(text_format("%.*s/../lib/hdf5/plugin", (int)length, programs));
}

/* Setting the path replaces the folder that is compiled into HDF5, where filters live. Which HDF5
 * the command will load is unknown, so the likely folders are added, the likeliest first. */
static void add_default_folders(const char *program)
{
    const char *slash = program ? strrchr(program, '/') : NULL;
    if (slash)
        add_beside(program, slash - program);
    for (const char *path = getenv("PATH"); path && *path;) {
        size_t length = strcspn(path, ":");
        add_beside(path, length);
        path += length + (path[length] == ':');
    }
    if (getenv("CONDA_PREFIX"))
        add_if_present(text_format("%s/lib/hdf5/plugin", getenv("CONDA_PREFIX")));
    add_if_present("/usr/local/hdf5/lib/plugin");

    glob_t debian;
    if (glob("/usr/lib/*/hdf5/serial/plugins", 0, NULL, &debian) == 0) {
        add_if_present(debian.gl_pathv[0]);
        globfree(&debian);
    }
}

void connector_find_plugins(const char *prefix, const char *program)
{
    const char *folder = text_format("%s/lib/dayu/plugin", prefix);
    const char *plugin = text_format("%s/" DAYU_PLUGIN_FILE, folder);

    /* HDF5 2 fails or crashes if it is told of a connector that it cannot find. */
    if (access(plugin, R_OK) != 0)
        fail(STATUS_FAILED, "the plugin %s is missing; install DaYu again", plugin);
    variable_prepend(PLUGIN_PATH, folder);
    add_default_folders(program);
}
