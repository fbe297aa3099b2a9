#include "rules/keep.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    GPtrArray *datasets, *files; /* kept, and to be followed in turn */
    GHashTable *linking;         /* those files */
} Reach;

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

static void keep_dataset(Reach *reach, Dataset *dataset)
{
    if (dataset && !dataset->kept) {
        dataset->kept = true;
        g_ptr_array_add(reach->datasets, dataset);
    }
}

/* The trace does not say where in its file a link stands, so keeping any part keeps all links. */
static void keep_links(Reach *reach, File *file)
{
    if (file->links && g_hash_table_add(reach->linking, file))
        g_ptr_array_add(reach->files, file);
}

static bool keep_in_file(Reach *reach, File *file, const char *dataset_glob)
{
    bool matched = file->links != NULL;
    keep_links(reach, file);
    FOR_EACH (Dataset, dataset, file->datasets) {
        if (!dataset_glob || (dataset->name && dataset_matches(dataset_glob, dataset->name))) {
            keep_dataset(reach, dataset);
            matched = true;
        }
    }
    return matched;
}

/* Names may hold colons, so each is tried as the separator. */
static bool keep_pattern(Reach *reach, File *file, const char *pattern)
{
    bool matched = file_matches(pattern, file->path) && keep_in_file(reach, file, NULL);
    for (const char *colon = strchr(pattern, ':'); colon; colon = strchr(colon + 1, ':')) {
        g_autofree char *file_glob = g_strndup(pattern, (gsize)(colon - pattern));
        if (!*file_glob || file_matches(file_glob, file->path))
            matched = keep_in_file(reach, file, colon + 1) || matched;
    }
    return matched;
}

static void keep_linked(Reach *reach, const Workflow *workflow, const ExternalLink *link)
{
    g_autofree char *object = g_canonicalize_filename(link->object, "/");
    Dataset *itself = workflow_dataset_named(workflow, link->target, object, TIME_NEVER - 1);
    if (itself)
        keep_dataset(reach, itself);
    else if (!keep_in_file(reach, link->target, object))
        keep_in_file(reach, link->target, NULL); /* by a soft link, to who knows which */
}

bool keep_mark(Workflow *workflow, char *const *patterns)
{
    g_autoptr(GPtrArray) datasets = g_ptr_array_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GHashTable) linking = g_hash_table_new(NULL, NULL);
    Reach reach = {datasets, files, linking};
    bool any_matched = false;
    for (; patterns && *patterns; patterns++) {
        bool matched = false;
        FOR_EACH (File, file, workflow->files)
            matched = keep_pattern(&reach, file, *patterns) || matched;
        if (!matched)
            workflow_warn(workflow, "--keep %s matches nothing in the trace", *patterns);
        any_matched = any_matched || matched;
    }
    FOR_EACH (File, file, files)
        FOR_EACH_VALUE (ExternalLink, link, file->links)
            keep_linked(&reach, workflow, link);
    FOR_EACH (Dataset, dataset, datasets)
        FOR_EACH_VALUE (Mapping, mapping, dataset->mappings)
            keep_dataset(&reach, mapping->source);
    return any_matched;
}
