#include "facts/keep.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    GPtrArray *datasets, *files; /* kept, and to be followed in turn */
    GHashTable *listed;          /* both */
    Kept *kept;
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
    if (!strchr(typed, '/'))
        return glob_matches(typed, last_component(path));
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

static bool name_matches(const char *glob, const char *name)
{
    if (*glob == '/')
        return !glob[1] || glob_matches(glob, name);
    const char *slash = strrchr(name, '/');
    return slash && (glob_matches(glob, name + 1) || glob_matches(glob, slash + 1));
}

bool keep_dataset_matches(const char *glob, const char *name)
{
    g_autofree char *variable = netcdf_variable_path(name);
    return name_matches(glob, name) || name_matches(glob, variable);
}

static void keep_dataset(Reach *reach, Dataset *dataset)
{
    if (dataset && g_hash_table_add(reach->listed, dataset)) {
        g_hash_table_add(reach->kept->datasets, dataset);
        g_ptr_array_add(reach->datasets, dataset);
    }
}

/* The trace does not say where in its file a link stands, so keeping any part keeps all links. */
static void keep_links(Reach *reach, File *file)
{
    if (file->links && g_hash_table_add(reach->listed, file))
        g_ptr_array_add(reach->files, file);
}

static bool keep_in_file(Reach *reach, File *file, const char *dataset_glob)
{
    bool matched = file->links != NULL;
    keep_links(reach, file);
    FOR_EACH (Dataset, dataset, file->datasets) {
        if (!dataset_glob || (dataset->name && keep_dataset_matches(dataset_glob, dataset->name))) {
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

static bool keep_pattern_on_disk(Disk *disk, const char *pattern)
{
    bool matched = disk_keep(disk, pattern, NULL);
    for (const char *colon = strchr(pattern, ':'); colon; colon = strchr(colon + 1, ':')) {
        g_autofree char *file_glob = g_strndup(pattern, (gsize)(colon - pattern));
        matched = disk_keep(disk, *file_glob ? file_glob : "*", colon + 1) || matched;
    }
    return matched;
}

/* A view shows whatever has its source's name, also a file that took the name later. */
static void keep_sources(Reach *reach, const Workflow *workflow, const Dataset *view)
{
    FOR_EACH_VALUE (Mapping, mapping, view->mappings) {
        keep_dataset(reach, mapping->source);
        const File *last = mapping->source ? mapping->source->file : NULL;
        while (last && last->successor)
            last = last->successor;
        if (last)
            keep_dataset(reach, workflow_dataset_named(workflow, last, mapping->source_dataset,
                                                       TIME_NEVER - 1));
    }
}

static void *find_kept(const Facts *facts)
{
    const Workflow *workflow = facts->workflow;
    char *const *patterns = facts->settings->keep;
    Kept *kept = g_new(Kept, 1);
    *kept = (Kept){g_hash_table_new(NULL, NULL), g_ptr_array_new(), false};
    if (!patterns || !*patterns)
        return kept;
    g_autoptr(Disk) disk = disk_new(workflow, kept->datasets);
    g_autoptr(GPtrArray) datasets = g_ptr_array_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    Reach reach = {datasets, files, listed, kept};
    for (; *patterns; patterns++) {
        bool matched = keep_pattern_on_disk(disk, *patterns);
        FOR_EACH (File, file, workflow->files)
            matched = keep_pattern(&reach, file, *patterns) || matched;
        if (!matched)
            g_ptr_array_add(kept->unmatched, *patterns);
        kept->any_matched |= matched;
    }
    FOR_EACH (File, file, files)
        FOR_EACH_VALUE (ExternalLink, link, file->links)
            keep_linked(&reach, workflow, link);
    FOR_EACH (Dataset, dataset, datasets)
        keep_sources(&reach, workflow, dataset);
    disk_keep_sources(disk, datasets);
    return kept;
}

static void kept_free(void *pointer)
{
    Kept *kept = pointer;
    g_hash_table_unref(kept->datasets);
    g_ptr_array_unref(kept->unmatched);
    g_free(kept);
}

const Kept *facts_kept(const Facts *facts)
{
    static const Fact fact = {find_kept, kept_free};
    return facts_get(facts, &fact);
}
