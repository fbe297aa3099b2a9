#include "base/names.h"
#include "facts/blind/spots.h"
#include "model/wording.h"

static bool lost_operations(const Step *step)
{
    FOR_EACH (Process, process, step->processes)
        if (process->lossy)
            return true;
    return false;
}

void blind_find_lost_records(const Facts *facts, GArray *spots)
{
    const Workflow *workflow = facts->workflow;
    if (workflow->skipped->len) {
        const Skipped *first = &g_array_index(workflow->skipped, Skipped, 0);
        blind_spots_add(spots, "lost-records",
                        g_strdup_printf("%s could not be read (%s: %s).",
                                        say_count(workflow->skipped->len, "trace file").text,
                                        last_component(first->path), first->cause),
                        g_strdup("Copy the trace again, or trace the workflow anew."));
    }
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    FOR_EACH (Step, step, workflow->steps)
        if (lost_operations(step))
            g_ptr_array_add(steps, step);
    if (steps->len)
        blind_spots_add(
            spots, "lost-records",
            g_strdup_printf("The tracer lost operations of %s.", say_steps(workflow, steps)),
            g_strdup("Remove the cause that it warned of, often a full disk, and trace again."));
}
