/* Whether every installed part is there and works. */
#include "base/installation.h"
#include "doctor/checkup.h"
#include "viz/draw.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

static const char reinstall[] = "Install DaYu again; docs/install.md lists the ways.";

static const struct {
    const char *path;
    int mode;
    bool needed_to_trace;
} parts[] = {
    {"bin/dayu-run", X_OK, true},
    {"lib/libdayu.so", R_OK, true},
    {"lib/dayu/plugin/" DAYU_PLUGIN_FILE, R_OK, true},
    {"lib/dayu/" DAYU_TRACER_FILE, R_OK, true},
    {"lib/dayu/python/dayu/__init__.py", R_OK, false},
    {"include/dayu/task.h", R_OK, false},
};

static bool check_parts(Checkup *checkup)
{
    bool can_trace = true;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = installed_path(parts[i].path);
        if (access(path, parts[i].mode) == 0)
            continue;
        remark(checkup, VERDICT_WARNING, "missing-part", reinstall, "%s is missing or unusable.",
               path);
        can_trace &= !parts[i].needed_to_trace;
    }
    return can_trace;
}

/* Loading records nothing: that begins when HDF5 asks for the connector. */
static bool check_plugin_loads(Checkup *checkup)
{
    g_autofree char *path = installed_path("lib/dayu/plugin/" DAYU_PLUGIN_FILE);
    if (dlopen(path, RTLD_NOW | RTLD_LOCAL))
        return true;
    remark(checkup, VERDICT_WARNING, "plugin-does-not-load",
           "Build DaYu on this host, or on one whose C library is no newer.",
           "The plugin does not load: %s.", dlerror());
    return false;
}

bool check_installation(Checkup *checkup)
{
    g_autofree char *prefix = installed_path(NULL);
    checkup->section = "installation";
    if (strchr(prefix, ':')) {
        remark(checkup, VERDICT_WARNING, "colon-in-prefix", "Move the installation.",
               "DaYu is in %s, but search paths cannot hold a colon.", prefix);
        return false;
    }
    if (!check_parts(checkup) || !check_plugin_loads(checkup))
        return false;
    remark(checkup, VERDICT_OK, "installed", NULL, "DaYu %s is in %s, and its plugin loads.",
           DAYU_VERSION, prefix);
    return true;
}

void check_drawing(Checkup *checkup)
{
    static const char *const formats[] = {"svg", "png", "pdf"};
    bool draws_all = true;
    checkup->section = "drawing";
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (can_render(formats[i]))
            continue;
        draws_all = false;
        remark(checkup, VERDICT_WARNING, "cannot-draw",
               "Install Graphviz with its Pango and Cairo plugins and run `dot -c`, or install "
               "DaYu again. `graph --format dot` works without them.",
               "Graphviz cannot draw %s.", formats[i]);
    }
    if (draws_all)
        remark(checkup, VERDICT_OK, "draws", NULL, "Graphviz draws SVG, PNG and PDF.");
}
