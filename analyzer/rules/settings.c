#include "rules/settings.h"

#include <fnmatch.h>
#include <string.h>

const Threshold default_thresholds[THRESHOLD_COUNT] = {
#define THRESHOLD(id, name, value, unit, meaning) [id] = {name, value, unit, meaning},
#include "rules/thresholds.h"
#undef THRESHOLD
};

void settings_init(Settings *settings)
{
    *settings = (Settings){0};
    for (int id = 0; id < THRESHOLD_COUNT; id++)
        settings->thresholds[id] = default_thresholds[id].value;
}

bool settings_set_threshold(Settings *settings, const char *assignment, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);
    if (g_strv_length(sides) != 2) {
        g_set_error(error, DAYU_ERROR, 0,
                    "--set: '%s' is not NAME=VALUE. `dayu-analyze rules` lists the names",
                    assignment);
        return false;
    }
    const char *names[THRESHOLD_COUNT + 1] = {0};
    for (int id = 0; id < THRESHOLD_COUNT; id++)
        names[id] = default_thresholds[id].name;
    int id = choose("--set", sides[0], names, error);
    return id >= 0 && parse_amount(names[id], sides[1], default_thresholds[id].unit,
                                   &settings->thresholds[id], error);
}

/* A name is its own glob, even if it has brackets. */
static bool glob_matches(const char *glob, const char *name)
{
    return strcmp(glob, name) == 0 || fnmatch(glob, name, FNM_LEADING_DIR) == 0;
}

/* A relative glob may match any tail of the path, since the report can be made in another folder
 * than the run. A folder keeps all that is in it. */
static bool file_matches(const char *typed, const char *path)
{
    while (g_str_has_prefix(typed, "./") || g_str_has_prefix(typed, "../"))
        typed = strchr(typed, '/') + 1;
    if (!strchr(typed, '/')) {
        const char *slash = strrchr(path, '/');
        return glob_matches(typed, slash ? slash + 1 : path);
    }
    g_autofree char *glob = g_strdup(typed);
    if (g_str_has_suffix(glob, "/"))
        glob[strlen(glob) - 1] = '\0';
    if (*typed == '/')
        return glob_matches(glob, path);
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (glob_matches(glob, slash + 1))
            return true;
    return false;
}

static bool dataset_matches(const char *glob, const char *name)
{
    if (*glob == '/')
        return !glob[1] || glob_matches(glob, name);
    const char *slash = strrchr(name, '/');
    return slash && (glob_matches(glob, name + 1) || glob_matches(glob, slash + 1));
}

/* Names may hold colons, so each is tried as the separator. */
bool keep_matches(const char *pattern, const Dataset *dataset)
{
    if (file_matches(pattern, dataset->file->path))
        return true;
    for (const char *colon = strchr(pattern, ':'); colon && dataset->name;
         colon = strchr(colon + 1, ':')) {
        g_autofree char *file_glob = g_strndup(pattern, (gsize)(colon - pattern));
        if (dataset_matches(colon + 1, dataset->name) &&
            (!*file_glob || file_matches(file_glob, dataset->file->path)))
            return true;
    }
    return false;
}

bool settings_keep(const Settings *settings, const Dataset *dataset)
{
    for (char **pattern = settings->keep; pattern && *pattern; pattern++)
        if (keep_matches(*pattern, dataset))
            return true;
    return false;
}
