#include "facts/blind/spots.h"
#include "model/wording.h"

void blind_find_untraced_edits(const Facts *facts, GArray *spots)
{
    const Workflow *workflow = facts->workflow;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    FOR_EACH (File, file, workflow->files)
        if (file->edited_untraced && file->datasets)
            g_ptr_array_add(files, (char *)say_file(workflow, file));
    if (files->len)
        blind_spots_add(spots, "untraced-edit",
                        g_strdup_printf("Something that was not traced changed the size or time of "
                                        "%s during the run, and may have read data too.",
                                        say_list(workflow, files)),
                        g_strdup("Put dayu-run before that step, or before the whole workflow."));
}
