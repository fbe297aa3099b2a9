/* Within a cycle, versions and uses are taken in one order, each use after its version. A phase
 * that has been read from takes no more input: its step begins another. All edges into a phase thus
 * come before all edges out of it, and so there is no cycle, whatever the clocks said. */
#include "lineage/phases.h"

typedef struct {
    Time time;
    Version *version;
    Use *use; /* NULL: the version's last write */
} Event;

static Phase *current_phase(const Lineage *lineage, const Step *step)
{
    return g_ptr_array_index(step_flow(lineage, step)->phases,
                             step_flow(lineage, step)->phases->len - 1);
}

static void add_phase(Lineage *lineage, Step *step, Time began)
{
    Phase *phase = g_new0(Phase, 1);
    if (step_flow(lineage, step)->phases) {
        Phase *before = current_phase(lineage, step);
        began = MAX(before->began, MIN(began, step->ended));
        before->ended = began;
    }
    *phase = (Phase){.step = step,
                     .number = list_length(step_flow(lineage, step)->phases),
                     .began = began,
                     .ended = step->ended};
    list_add(&lineage->of_step[step->index].phases, phase);
}

static bool is_within_cycle(const Use *use, const guint *cycles)
{
    const Step *producer = use->version->producer;
    guint cycle = cycles[use->reader->index];
    return cycle && producer && cycles[producer->index] == cycle;
}

/* Steps outside cycles have one phase, and need no events. */
static void add_events(const Lineage *lineage, GArray *events, Version *version,
                       const guint *cycles)
{
    if (version->producer) {
        version->phase = current_phase(lineage, version->producer);
        Event event = {version->last, version, NULL};
        if (cycles[version->producer->index])
            g_array_append_val(events, event);
    }
    FOR_EACH (Use, use, version->uses) {
        use->phase = current_phase(lineage, use->reader);
        Event event = {use->first, version, use};
        if (is_within_cycle(use, cycles))
            event.time = MAX(use->first, version->last);
        if (cycles[use->reader->index])
            g_array_append_val(events, event);
    }
}

static int compare_events(const void *a, const void *b)
{
    const Event *x = a, *y = b;
    return x->time != y->time ? COMPARE(x->time, y->time) : COMPARE(x->use != NULL, y->use != NULL);
}

void phases_split(Lineage *lineage, const GPtrArray *datasets, const guint *cycles)
{
    FOR_EACH (Step, step, lineage->workflow->steps)
        add_phase(lineage, step, step->began);
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(Event));
    FOR_EACH (Dataset, dataset, datasets)
        FOR_EACH (Version, version, dataset_versions(lineage, dataset))
            add_events(lineage, events, version, cycles);
    g_array_sort(events, compare_events);

    g_autoptr(GHashTable) read_from = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Event, event, events) {
        Use *use = event->use;
        if (!use) {
            event->version->phase = current_phase(lineage, event->version->producer);
            continue;
        }
        if (is_within_cycle(use, cycles)) {
            g_hash_table_add(read_from, use->version->phase);
            if (g_hash_table_contains(read_from, current_phase(lineage, use->reader)))
                add_phase(lineage, use->reader, event->time);
        }
        use->phase = current_phase(lineage, use->reader);
    }

    FOR_EACH (Step, step, lineage->workflow->steps) {
        FOR_EACH (Phase, phase, step_flow(lineage, step)->phases) {
            phase->index = list_length(lineage->phases);
            list_add(&lineage->phases, phase);
        }
    }
}

static int compare_by_phases(const void *a, const void *b)
{
    const Use *x = *(Use *const *)a, *y = *(Use *const *)b;
    if (x->version->phase != y->version->phase)
        return COMPARE(x->version->phase->index, y->version->phase->index);
    return COMPARE(x->phase->index, y->phase->index);
}

static void add_dependencies(Lineage *lineage, Step *producer)
{
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    FOR_EACH (Version, version, step_flow(lineage, producer)->versions)
        FOR_EACH (Use, use, version->uses)
            g_ptr_array_add(uses, use);
    g_ptr_array_sort(uses, compare_by_phases);

    Dependency *dependency = NULL;
    FOR_EACH (Use, use, uses) {
        if (!dependency || dependency->from != use->version->phase ||
            dependency->to != use->phase) {
            dependency = g_new0(Dependency, 1);
            dependency->from = use->version->phase;
            dependency->to = use->phase;
            list_add(&lineage->dependencies, dependency);
            list_add(&lineage->of_step[producer->index].outputs, dependency);
            list_add(&lineage->of_step[use->reader->index].inputs, dependency);
        }
        if (__builtin_add_overflow(dependency->bytes, use->bytes, &dependency->bytes))
            dependency->bytes = INT64_MAX;
        list_add(&dependency->uses, use);
    }
}

typedef struct {
    guint waiting;      /* edges into it whose source has no level yet */
    guint first_output; /* in lineage->dependencies, which are sorted by their source */
    guint outputs;
} Rank;

static void follow_edge(Rank *ranks, GPtrArray *ready, const Phase *from, Phase *to)
{
    to->level = MAX(to->level, from->level + 1);
    if (--ranks[to->index].waiting == 0)
        g_ptr_array_add(ready, to);
}

static void set_levels(const Lineage *lineage)
{
    Rank *ranks = g_new0(Rank, list_length(lineage->phases));
    FOR_EACH (Dependency, dependency, lineage->dependencies) {
        Rank *from = &ranks[dependency->from->index];
        if (from->outputs++ == 0)
            from->first_output = dependency_index;
        ranks[dependency->to->index].waiting++;
    }
    g_autoptr(GPtrArray) ready = g_ptr_array_new();
    FOR_EACH (Phase, phase, lineage->phases) {
        ranks[phase->index].waiting += phase->number > 0;
        if (!ranks[phase->index].waiting)
            g_ptr_array_add(ready, phase);
    }
    FOR_EACH (Phase, phase, ready) {
        const Rank *rank = &ranks[phase->index];
        for (guint i = rank->first_output; i < rank->first_output + rank->outputs; i++) {
            const Dependency *output = g_ptr_array_index(lineage->dependencies, i);
            follow_edge(ranks, ready, phase, output->to);
        }
        if (phase != current_phase(lineage, phase->step))
            follow_edge(ranks, ready, phase, g_ptr_array_index(lineage->phases, phase->index + 1));
    }
    g_free(ranks);
}

void phases_connect(Lineage *lineage)
{
    FOR_EACH (Step, step, lineage->workflow->steps)
        add_dependencies(lineage, step);
    set_levels(lineage);
}
