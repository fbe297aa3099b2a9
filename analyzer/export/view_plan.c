#include "export/views.h"
#include "formats/formats.h"
#include "formats/hdf5/library.h"

#include <string.h>

char *path_from(const char *folder, const char *path)
{
    g_autofree char *base = g_strconcat(folder, g_str_has_suffix(folder, "/") ? "" : "/", NULL);
    size_t shared = 0;
    for (size_t at = 0; base[at] && base[at] == path[at]; at++)
        if (base[at] == '/')
            shared = at + 1;
    GString *way = g_string_new("");
    for (const char *rest = base + shared; *rest; rest++)
        if (*rest == '/')
            g_string_append(way, "../");
    return g_string_free(g_string_append(way, path + shared), FALSE);
}

static File *find_file(const Workflow *workflow, const char *path, GError **error)
{
    g_auto(Handle) opened = library_open_file(path, error);
    if (opened < 0)
        return NULL;
    g_autofree char *resolved = realpath(path, NULL);
    File *found = NULL;
    FOR_EACH (File, file, workflow->files)
        if (file->format->has_links && g_strcmp0(file->path, resolved) == 0)
            found = file;
    if (!found)
        g_set_error(error, DAYU_ERROR, 0, "no task in the trace used %s", path);
    else if (!file_is_unchanged(found))
        g_set_error(error, DAYU_ERROR, 0, "%s has changed since the traced run", path);
    else
        return found;
    return NULL;
}

static void view_free(View *view)
{
    g_array_unref(view->pieces);
    g_free(view);
}

/* NULL unless all that the dataset holds was copied from what the run left in place. */
static View *view_of(const Lineage *lineage, const Copies *copies, Dataset *dataset)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(CopyPiece));
    FOR_EACH (Version, version, dataset_versions(lineage, dataset)) {
        if (version->overwritten != TIME_NEVER)
            continue;
        const Copy *copy = copy_into(copies, version);
        if (!copy || copy->confidence != CONFIDENCE_CERTAIN)
            return NULL;
        g_array_append_vals(pieces, copy->pieces->data, copy->pieces->len);
    }
    FOR_EACH_VALUE (CopyPiece, piece, pieces)
        if (!piece->source->file->format->has_links || !piece->source->name ||
            dataset_ended(piece->source) != TIME_NEVER)
            return NULL;
    /* Coordinates are small, and read whenever the file is opened. */
    if (pieces->len == 0 || dataset->coordinate)
        return NULL;
    View *view = g_new(View, 1);
    *view = (View){dataset, g_steal_pointer(&pieces)};
    return view;
}

/* A source that is not as the run left it: of the copies or, to explain why there are none, of
 * the file's creator. */
static const File *changed_source(const Lineage *lineage, const ViewPlan *plan)
{
    const File *file = plan->file;
    bool copied_only = plan->views->len > 0;
    FOR_EACH (Copy, copy, copied_only ? plan->copies->list : NULL)
        FOR_EACH_VALUE (CopyPiece, piece, copy->pieces)
            if (piece->source->file->fate == FATE_PRESENT &&
                !file_is_unchanged(piece->source->file))
                return piece->source->file;
    FOR_EACH (Use, use,
              !copied_only && file->creator ? step_flow(lineage, file->creator)->uses : NULL) {
        const File *source = use->version->dataset->file;
        if (source->format->has_links && !file_is_unchanged(source))
            return source;
    }
    return NULL;
}

ViewPlan *view_plan_new(const Lineage *lineage, const char *path, GError **error)
{
    File *file = find_file(lineage->workflow, path, error);
    if (!file)
        return NULL;

    ViewPlan *plan = g_new0(ViewPlan, 1);
    plan->file = file;
    plan->copies = copies_find(lineage, &(CopySearch){.budget = INT64_MAX, .only = file});
    plan->views = g_ptr_array_new_with_free_func((GDestroyNotify)view_free);
    plan->others = g_ptr_array_new();
    FOR_EACH (Dataset, dataset, file->datasets) {
        if (dataset->deleted != TIME_NEVER || !dataset->name)
            continue;
        View *view = view_of(lineage, plan->copies, dataset);
        if (view)
            g_ptr_array_add(plan->views, view);
        else if (list_length(dataset_versions(lineage, dataset)))
            g_ptr_array_add(plan->others, dataset);
    }
    const File *changed = changed_source(lineage, plan);
    if (changed)
        g_set_error(error, DAYU_ERROR, 0, "cannot virtualize %s: its source %s has changed or gone",
                    path, changed->path);
    else if (plan->views->len == 0)
        g_set_error(error, DAYU_ERROR, 0,
                    "cannot virtualize %s: none of its datasets is a verified copy", path);
    else
        return plan;
    view_plan_free(plan);
    return NULL;
}

void view_plan_free(ViewPlan *plan)
{
    g_ptr_array_unref(plan->views);
    g_ptr_array_unref(plan->others);
    copies_free(plan->copies);
    g_free(plan);
}
