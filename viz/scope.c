#include "viz/scope.h"

#include "model/wording.h"

#include <fnmatch.h>
#include <string.h>

/* A name that holds brackets or backslashes can still be given as it is. */
static bool matches(const char *glob, const char *name)
{
    return g_str_equal(glob, name) || fnmatch(glob, name, 0) == 0;
}

static bool file_matches(const Workflow *workflow, const char *glob, const File *file)
{
    if (!strchr(glob, '/'))
        return matches(glob, last_component(file->path));
    return matches(glob, file->path) || matches(glob, say_file(workflow, file));
}

static bool name_matches(const char *glob, const Dataset *dataset)
{
    const char *name = dataset->name;
    return name && (matches(glob, name) || (*name == '/' && matches(glob, name + 1)));
}

static bool choose_steps(Scope *scope, const Workflow *workflow, const char *glob)
{
    bool found = false;
    FOR_EACH (Step, step, workflow->steps)
        if (matches(glob, step->name) || matches(glob, step->id) || matches(glob, step->label) ||
            matches(glob, step->task->name) || matches(glob, step->task->id))
            found = scope->steps[step->index] = true;
    scope->any_step |= found;
    return found;
}

static bool choose_data(Scope *scope, const Workflow *workflow, const char *glob)
{
    const char *colon = strchr(glob, ':');
    g_autofree char *file_glob = colon ? g_strndup(glob, colon - glob) : NULL;
    bool found = false;
    FOR_EACH (File, file, workflow->files) {
        if (file->whole)
            continue;
        bool whole = file_matches(workflow, glob, file);
        bool within = colon && file_matches(workflow, file_glob, file);
        if (whole)
            found = scope->files[file->index] = true;
        FOR_EACH (Dataset, dataset, file->datasets) {
            if (dataset->kind == DATASET_ATTRIBUTES)
                continue;
            if (whole || name_matches(glob, dataset) ||
                (within && name_matches(colon + 1, dataset)))
                found = scope->datasets[dataset->index] = true;
        }
    }
    scope->any_data |= found;
    return found;
}

Scope *scope_match(const Workflow *workflow, char *const *globs, const char *option, GError **error)
{
    g_autoptr(Scope) scope = g_new0(Scope, 1);
    scope->steps = g_new0(bool, list_length(workflow->steps));
    scope->files = g_new0(bool, list_length(workflow->files));
    scope->datasets = g_new0(bool, list_length(workflow->datasets));
    for (; globs && *globs; globs++) {
        bool step = choose_steps(scope, workflow, *globs);
        if (!choose_data(scope, workflow, *globs) && !step) {
            g_set_error(error, DAYU_ERROR, 0, "%s '%s' matches no task, file or dataset", option,
                        *globs);
            return NULL;
        }
    }
    return g_steal_pointer(&scope);
}

static void narrow(bool *kept, const bool *excluded, const GPtrArray *all, bool filtered)
{
    for (guint i = 0; i < list_length(all); i++)
        kept[i] = (kept[i] || !filtered) && !excluded[i];
}

Scope *scope_filter(const Workflow *workflow, char *const *filter, char *const *exclude,
                    GError **error)
{
    g_autoptr(Scope) excluded = scope_match(workflow, exclude, "--exclude", error);
    Scope *kept = excluded ? scope_match(workflow, filter, "--filter", error) : NULL;
    if (!kept)
        return NULL;
    narrow(kept->steps, excluded->steps, workflow->steps, kept->any_step);
    narrow(kept->files, excluded->files, workflow->files, kept->any_data);
    narrow(kept->datasets, excluded->datasets, workflow->datasets, kept->any_data);
    return kept;
}

void scope_free(Scope *scope)
{
    g_free(scope->steps);
    g_free(scope->files);
    g_free(scope->datasets);
    g_free(scope);
}

bool scope_has_dataset(const Scope *scope, const Dataset *dataset)
{
    if (dataset->kind == DATASET_ATTRIBUTES)
        return scope->files[dataset->file->index];
    return scope->datasets[dataset->index];
}
