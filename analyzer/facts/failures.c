#include "facts/failures.h"

#include "model/wording.h"

static bool left_file_open(const Process *process)
{
    FOR_EACH (Opening, opening, process->openings)
        if (opening->after.size < 0 &&
            !(opening->mode & (TRACE_MODE_INHERITED | TRACE_MODE_MEMORY)))
            return true;
    return false;
}

/* A pool's workers are often killed once their work is done. Their parent then outlives them. */
static bool was_idle(const Process *process, const Step *step)
{
    return step && (step->complete || (process->ended < step->ended && !left_file_open(process)));
}

static const char *what_befell(const Process *process, const Step *step)
{
    if (process->running)
        return "is still running";
    if (process->failed)
        return "exited with an error";
    if (process->crashed || (!process->finished && !was_idle(process, step)))
        return "was killed or crashed";
    return process->lost_child ? "started a program that was killed or crashed" : NULL;
}

static void *find_failures(const Facts *facts)
{
    const Workflow *workflow = facts->workflow;
    const Step **last_step = g_new0(const Step *, workflow->processes->len);
    FOR_EACH (Step, step, workflow->steps)
        FOR_EACH (Process, process, step->processes)
            if (!last_step[process->index] || step->ended >= last_step[process->index]->ended)
                last_step[process->index] = step;

    GArray *failures = g_array_new(FALSE, FALSE, sizeof(Failure));
    FOR_EACH (Process, process, workflow->processes) {
        const Step *step = last_step[process->index];
        /* The part that did the last I/O need not be the one that failed. */
        bool is_named = step && !step->is_part;
        Failure failure = {process, step, is_named ? say_step(step) : process->command,
                           what_befell(process, step)};
        if (failure.what)
            g_array_append_val(failures, failure);
    }
    g_free(last_step);
    return failures;
}

const GArray *facts_failures(const Facts *facts)
{
    static const Fact fact = {find_failures, (GDestroyNotify)g_array_unref};
    return facts_get(facts, &fact);
}
