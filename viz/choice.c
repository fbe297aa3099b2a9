#include "viz/choice.h"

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
    const char *slash = strrchr(file->path, '/');
    if (!strchr(glob, '/'))
        return matches(glob, slash ? slash + 1 : file->path);
    return matches(glob, file->path) || matches(glob, say_file(workflow, file));
}

static bool name_matches(const char *glob, const Dataset *dataset)
{
    const char *name = dataset->name;
    return name && (matches(glob, name) || (*name == '/' && matches(glob, name + 1)));
}

static bool choose_tasks(Choice *choice, const Workflow *workflow, const char *glob)
{
    bool found = false;
    FOR_EACH (Task, task, workflow->tasks)
        if (matches(glob, task->name) || matches(glob, task->id))
            found = choice->tasks[task->index] = true;
    choice->any_task |= found;
    return found;
}

static bool choose_data(Choice *choice, const Workflow *workflow, const char *glob)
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
            found = choice->files[file->index] = true;
        FOR_EACH (Dataset, dataset, file->datasets) {
            if (dataset->kind == DATASET_ATTRIBUTES)
                continue;
            if (whole || name_matches(glob, dataset) ||
                (within && name_matches(colon + 1, dataset)))
                found = choice->datasets[dataset->index] = true;
        }
    }
    choice->any_data |= found;
    return found;
}

Choice *choice_match(const Workflow *workflow, char *const *globs, const char *option,
                     GError **error)
{
    g_autoptr(Choice) choice = g_new0(Choice, 1);
    choice->tasks = g_new0(bool, list_length(workflow->tasks));
    choice->files = g_new0(bool, list_length(workflow->files));
    choice->datasets = g_new0(bool, list_length(workflow->datasets));
    for (; globs && *globs; globs++) {
        bool task = choose_tasks(choice, workflow, *globs);
        if (!choose_data(choice, workflow, *globs) && !task) {
            g_set_error(error, DAYU_ERROR, 0, "%s '%s' matches no task, file or dataset", option,
                        *globs);
            return NULL;
        }
    }
    return g_steal_pointer(&choice);
}

static void narrow(bool *kept, const bool *excluded, const GPtrArray *all, bool filtered)
{
    for (guint i = 0; i < list_length(all); i++)
        kept[i] = (kept[i] || !filtered) && !excluded[i];
}

Choice *choice_filter(const Workflow *workflow, char *const *filter, char *const *exclude,
                      GError **error)
{
    g_autoptr(Choice) excluded = choice_match(workflow, exclude, "--exclude", error);
    Choice *kept = excluded ? choice_match(workflow, filter, "--filter", error) : NULL;
    if (!kept)
        return NULL;
    narrow(kept->tasks, excluded->tasks, workflow->tasks, kept->any_task);
    narrow(kept->files, excluded->files, workflow->files, kept->any_data);
    narrow(kept->datasets, excluded->datasets, workflow->datasets, kept->any_data);
    return kept;
}

void choice_free(Choice *choice)
{
    g_free(choice->tasks);
    g_free(choice->files);
    g_free(choice->datasets);
    g_free(choice);
}

bool choice_has_dataset(const Choice *choice, const Dataset *dataset)
{
    if (dataset->kind == DATASET_ATTRIBUTES)
        return choice->files[dataset->file->index];
    return choice->datasets[dataset->index];
}
