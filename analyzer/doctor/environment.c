/* Whether the variables of this shell would trace a program, and where the trace would go. */
#include "base/installation.h"
#include "doctor/checkup.h"
#include "doctor/variables.h"
#include "trace/nearest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void check_plugin_path(Checkup *checkup)
{
    static const char advice[] = "Use dayu-run, or put the installation's lib/dayu/plugin first in "
                                 "HDF5_PLUGIN_PATH, as `eval \"$(dayu-run --env)\"` does.";
    const char *path = g_getenv("HDF5_PLUGIN_PATH");
    g_autofree char *own = installed_path("lib/dayu/plugin");
    g_autofree char *missing = NULL;
    g_autofree char *found = plugin_folder(path, &missing);
    if (!found)
        remark(checkup, VERDICT_WARNING, "plugin-not-on-path", advice,
               "HDF5_VOL_CONNECTOR asks for dayu, but the plugin is not on the path, so HDF5 will "
               "fail to start: HDF5_PLUGIN_PATH %s%s. The plugin is in %s.",
               path ? "is " : "is not set", path ? path : "", own);
    else if (missing)
        remark(checkup, VERDICT_WARNING, "missing-plugin-folder", advice,
               "HDF5_PLUGIN_PATH has %s, which does not exist, before the plugin. Some HDF5 "
               "releases stop their search there.",
               missing);
    else if (!g_path_is_absolute(found))
        remark(checkup, VERDICT_WARNING, "relative-plugin-folder", advice,
               "HDF5_PLUGIN_PATH has the relative %s, which programs in other folders will miss.",
               found);
    else
        remark(checkup, VERDICT_OK, "connector-selected", NULL,
               "HDF5_VOL_CONNECTOR asks for dayu, whose plugin is in %s.", found);
}

static void check_connector(Checkup *checkup)
{
    g_autofree char *name = connector_name(g_getenv("HDF5_VOL_CONNECTOR"));
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (g_str_equal(name, "dayu"))
        check_plugin_path(checkup);
    else if (!*name)
        remark(checkup, VERDICT_OK, "connector-not-set", NULL,
               "HDF5_VOL_CONNECTOR is not set, so only commands under dayu-run are traced.");
    else if (strstr(lower, "dayu") || trace_nearest(lower, (const char *const[]){"dayu", NULL}))
        remark(checkup, VERDICT_WARNING, "connector-misspelt",
               "Write dayu, and a space before any options: \"dayu dir=trace;task=first\".",
               "HDF5_VOL_CONNECTOR begins with %s, which HDF5 will not know.", name);
    else
        remark(checkup, VERDICT_NOTE, "other-connector", other_connector_advice,
               "HDF5_VOL_CONNECTOR asks for %s, not dayu.", name);
}

static void check_variable_names(Checkup *checkup)
{
    static const char *const known[] = {"DAYU_DIR",
                                        "DAYU_TASK",
                                        "DAYU_RUN",
                                        "DAYU_CONTENT",
                                        "DAYU_INCLUDE",
                                        "DAYU_EXCLUDE",
                                        "DAYU_TASK_KEY",
                                        "DAYU_JOIN",
                                        "DAYU_SPOOL_DIR",
                                        "DAYU_SITES",
                                        "DAYU_REWRITE_IMPORTS",
                                        "DAYU_TUNE",
                                        "DAYU_TUNE_MEMORY",
                                        "DAYU_HDF5_INTERNALS",
                                        NULL};
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        if (!g_str_has_prefix(*name, "DAYU_") || g_strv_contains(known, *name))
            continue;
        const char *nearest = trace_nearest(*name, known);
        if (nearest)
            remark(checkup, VERDICT_NOTE, "unknown-variable", NULL,
                   "DaYu does not read %s. Did you mean %s?", *name, nearest);
    }
}

/* dayu-run knows every way to name the folder, so it is asked. */
static char *trace_folder(void)
{
    g_autofree char *launcher = installed_path("bin/dayu-run");
    g_autofree char *lines = NULL;
    g_auto(GStrv) words = NULL;
    if (!g_spawn_sync(NULL, (char *[]){launcher, "--env", NULL}, NULL, G_SPAWN_STDERR_TO_DEV_NULL,
                      NULL, NULL, &lines, NULL, NULL, NULL) ||
        !g_shell_parse_argv(lines, NULL, &words, NULL))
        return NULL;
    return g_strdup(g_environ_getenv(words, "DAYU_DIR"));
}

/* A file is really made, as permissions say nothing of quotas and read-only mounts. */
static int try_writing(const char *folder)
{
    g_autofree char *existing = g_strdup(folder);
    while (access(existing, F_OK) != 0 && errno == ENOENT) {
        char *parent = g_path_get_dirname(existing);
        g_free(existing);
        existing = parent;
    }
    g_autofree char *probe = g_build_filename(existing, ".dayu-doctor-XXXXXX.tmp", NULL);
    int descriptor = g_mkstemp(probe);
    if (descriptor < 0)
        return errno;
    unlink(probe);
    int cause = write(descriptor, "x", 1) == 1 ? 0 : errno;
    return close(descriptor) == 0 ? cause : errno;
}

static void check_trace_folder(Checkup *checkup)
{
    g_autofree char *folder = trace_folder();
    if (!folder)
        return;
    int cause = try_writing(folder);
    if (cause)
        remark(checkup, VERDICT_WARNING, "unwritable-folder",
               "Name a writable folder with DAYU_DIR or `dayu-run --dir`.",
               "The trace folder %s is unwritable: %s.", folder, g_strerror(cause));
    else
        remark(checkup, VERDICT_OK, "writable-folder", NULL, "The trace folder %s can be written.",
               folder);
}

void check_environment(Checkup *checkup)
{
    checkup->section = "environment";
    check_connector(checkup);
    check_variable_names(checkup);
    check_trace_folder(checkup);
}
