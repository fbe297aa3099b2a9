/* The longest chain of dependent work: what is left of the run if no step ever waits for a slot. */
#include "facts/plan.h"

typedef struct {
    Time finish; /* the earliest possible */
    Phase *before;
    GPtrArray *followers;
} Schedule;

/* A driver only waits, and a helper is no part of the flow. */
static bool takes_no_time(const Step *step)
{
    return step->drives || step->incidental;
}

static int compare_levels(const void *a, const void *b)
{
    const Phase *first = *(Phase *const *)a, *second = *(Phase *const *)b;
    int order = COMPARE(first->level, second->level);
    return order ? order : COMPARE(first->index, second->index);
}

static Schedule *link_phases(const Lineage *lineage)
{
    Schedule *schedule = g_new0(Schedule, list_length(lineage->phases));
    FOR_EACH (Phase, phase, lineage->phases) {
        schedule[phase->index].finish =
            takes_no_time(phase->step) ? 0 : phase->ended - phase->began;
        if (phase->number + 1 < list_length(step_flow(lineage, phase->step)->phases))
            list_add(&schedule[phase->index].followers,
                     g_ptr_array_index(step_flow(lineage, phase->step)->phases, phase->number + 1));
    }
    FOR_EACH (Dependency, dependency, lineage->dependencies)
        list_add(&schedule[dependency->from->index].followers, dependency->to);
    return schedule;
}

static void delay_followers(Schedule *schedule, Phase *phase)
{
    const Schedule *own = &schedule[phase->index];
    FOR_EACH (Phase, follower, own->followers) {
        /* What it did while this phase still ran has shown that it need not wait. */
        Time ready =
            takes_no_time(phase->step) ? follower->began : MAX(follower->began, phase->ended);
        Time rest = takes_no_time(follower->step) ? 0 : MAX(0, follower->ended - ready);
        Schedule *next = &schedule[follower->index];
        if (own->finish + rest > next->finish) {
            next->finish = own->finish + rest;
            next->before = phase;
        }
    }
}

static void keep_chain(Plan *plan, const Schedule *schedule, Phase *last)
{
    g_autoptr(GPtrArray) backwards = g_ptr_array_new();
    for (Phase *phase = last; phase; phase = schedule[phase->index].before)
        g_ptr_array_add(backwards, phase->step);
    for (guint i = backwards->len; i-- > 0;) {
        Step *step = g_ptr_array_index(backwards, i);
        if (!takes_no_time(step) && g_hash_table_add(plan->critical, step))
            g_ptr_array_add(plan->critical_path, step);
    }
}

void plan_find_critical_path(Plan *plan, const Lineage *lineage)
{
    plan->critical = g_hash_table_new(NULL, NULL);
    plan->critical_path = g_ptr_array_new();
    if (list_length(lineage->phases) == 0)
        return;

    g_autofree Schedule *schedule = link_phases(lineage);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_ptr_array_extend(order, lineage->phases, NULL, NULL);
    g_ptr_array_sort(order, compare_levels);

    Phase *last = NULL;
    FOR_EACH (Phase, phase, order) {
        delay_followers(schedule, phase);
        g_clear_pointer(&schedule[phase->index].followers, g_ptr_array_unref);
        if (schedule[phase->index].finish >= plan->critical_time) {
            plan->critical_time = schedule[phase->index].finish;
            last = phase;
        }
    }
    keep_chain(plan, schedule, last);
}
