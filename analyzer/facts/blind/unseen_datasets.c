#include "facts/blind/spots.h"
#include "model/wording.h"

void blind_find_unseen_datasets(const Facts *facts, GArray *spots)
{
    const Workflow *workflow = facts->workflow;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    const File *first = NULL;
    FOR_EACH (File, file, workflow->files) {
        if (!file->layout_lost || !g_hash_table_add(said, (char *)file->path))
            continue;
        g_ptr_array_add(files, (char *)say_file(workflow, file));
        first = first ? first : file;
    }
    if (!first)
        return;
    blind_spots_add(
        spots, "datasets-unseen",
        g_strdup_printf(
            "Only bytes were seen of %s, and not datasets. The library's calls were not "
            "traced, and the layout is lost: %s %s.",
            say_list(workflow, files), files->len > 1 ? say_file(workflow, first) : "it",
            first->layout_lost),
        g_strdup("Report before such files are removed or changed, or run with a shared HDF5 1.14 "
                 "or later."));
}
