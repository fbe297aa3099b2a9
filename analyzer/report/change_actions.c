/* What became of the actions of two runs. That an action is no longer listed proves little: the run
 * may have grown around it, or one slow way have replaced another. So its cost is measured in both.
 */
#include "facts/blind/spots.h"
#include "facts/overlap.h"
#include "facts/spent.h"
#include "report/change.h"

/* A cost went if it fell by this share of the predicted saving. */
#define LEAST_OF_PREDICTION (1 / 3.0)

/* The stages and objects of an action, as they are sought in one run. */
typedef struct {
    const Analysis *run;
    const Inventory *known;      /* of the action's own run */
    GHashTable *stages;          /* names */
    GHashTable *objects, *files; /* keys of its subjects, and of their files */
} Reach;

static void reach_clear(Reach *reach)
{
    g_hash_table_unref(reach->stages);
    g_hash_table_unref(reach->objects);
    g_hash_table_unref(reach->files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reach, reach_clear)

static Reach reach_of(const Change *change, const Action *action, Side own, Side sought_in)
{
    const Workflow *workflow = change->analyses[own]->workflow;
    Reach reach = {change->analyses[sought_in], change->inventories[own],
                   g_hash_table_new(g_str_hash, g_str_equal),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    FOR_EACH (Step, step, action->steps)
        g_hash_table_add(reach.stages, (char *)step->stage->name);
    FOR_EACH_VALUE (Subject, subject, action->subjects) {
        const File *file = subject->file;
        Way way = inventory_surest_way(change->inventories[sought_in], workflow, file);
        g_hash_table_add(reach.objects, counterpart_key(workflow, file, subject->dataset, way));
        g_hash_table_add(reach.files, counterpart_key(workflow, file, NULL, way));
    }
    return reach;
}

static bool is_among(const Reach *reach, GHashTable *keys, const File *file, const Dataset *dataset)
{
    for (Way way = 0; way < WAYS; way++) {
        g_autofree char *key = counterpart_key(reach->run->workflow, file, dataset, way);
        if (g_hash_table_contains(keys, key))
            return true;
    }
    return false;
}

/* What the action's run lacks counts too, for it may be the same under another name. */
static bool reaches_step(const Reach *reach, const Step *step)
{
    return g_hash_table_contains(reach->stages, step->stage->name) ||
           !inventory_has_stage(reach->known, step->stage->name);
}

static bool reaches_file(const Reach *reach, const File *file)
{
    return is_among(reach, reach->files, file, NULL) ||
           !inventory_has(reach->known, reach->run->workflow, file, NULL);
}

static bool reaches_dataset(const Reach *reach, const Dataset *dataset)
{
    const File *file = dataset->file;
    return is_among(reach, reach->objects, file, dataset) ||
           is_among(reach, reach->objects, file, NULL) ||
           !inventory_has(reach->known, reach->run->workflow, file, dataset);
}

static void add_step_cost(const Reach *reach, const Step *step, Cost *cost)
{
    const Facts *facts = reach->run->facts;
    FOR_EACH (Access, access, step->accesses) {
        if (!reaches_dataset(reach, access->dataset))
            continue;
        cost->seconds += spent_on_transfers(facts, access, TRACE_READ).total +
                         spent_on_transfers(facts, access, TRACE_WRITE).total;
        cost->bytes_written += access->calls[TRACE_WRITE].bytes;
    }
    FOR_EACH (Opening, opening, step->openings)
        if (reaches_file(reach, opening->file->whole ? opening->file->whole : opening->file))
            cost->seconds += spent_on_opening(facts, opening).total;
}

static Cost cost_in(const Change *change, const Action *action, Side own, Side side)
{
    g_auto(Reach) reach = reach_of(change, action, own, side);
    g_autoptr(GArray) stretches = g_array_new(false, false, sizeof(Stretch));
    Cost cost = {0};
    FOR_EACH (Step, step, reach.run->workflow->steps) {
        if (step->incidental || !reaches_step(&reach, step))
            continue;
        add_step_cost(&reach, step, &cost);
        g_array_append_vals(stretches, &(Stretch){step->began, step->ended, 1}, 1);
    }
    if (action->cure->in_run_time)
        cost.seconds = time_seconds(stretches_covered(stretches));
    return cost;
}

/* Whether the copier can go may change, while the copy stays. */
static const char *kind_of(const Action *action)
{
    return (action->cure == &remove_step_cure ? &read_sources_cure : action->cure)->action;
}

static bool is_same_action(const Reach *reach, const Action *action, const Action *other)
{
    bool by_step = false, by_object = !action->subjects->len;
    if (!g_str_equal(kind_of(action), kind_of(other)))
        return false;
    FOR_EACH (Step, step, other->steps)
        by_step = by_step || reaches_step(reach, step);
    FOR_EACH_VALUE (Subject, subject, other->subjects)
        by_object = by_object || is_among(reach, reach->objects, subject->file, subject->dataset);
    return by_step && by_object;
}

/* Whether the action's cost is much lower in the run that does not list it. */
static bool is_cheaper(const Action *action, const Cost *listed, const Cost *other)
{
    if (action->cure->drops_data)
        return (double)(listed->bytes_written - other->bytes_written) >=
               LEAST_OF_PREDICTION * (double)MIN(action->stored_bytes, listed->bytes_written);
    /* It is listed for wrong results, or for what it costs on more nodes than this run had. */
    if (action->cure->urgent || action->at_scale)
        return true;
    return listed->seconds - other->seconds >=
           LEAST_OF_PREDICTION * MIN(action->seconds, listed->seconds);
}

/* A step that died early is cheap too. */
static bool may_hide_costs(const Change *change)
{
    const Analysis *before = change->analyses[BEFORE], *after = change->analyses[AFTER];
    return (before->workflow->complete && !after->workflow->complete) ||
           facts_blind_spots(after->facts)->len > facts_blind_spots(before->facts)->len;
}

static ActionChange follow(const Change *change, const Action *action, Side own)
{
    Side other = own == BEFORE ? AFTER : BEFORE;
    ActionChange followed = {.outcome = OUTCOME_REMAINS};
    followed.actions[own] = action;
    for (Side side = BEFORE; side < SIDES; side++)
        followed.costs[side] = cost_in(change, action, own, side);

    g_auto(Reach) reach = reach_of(change, action, own, other);
    FOR_EACH (Action, candidate, reach.run->actions->list) {
        if (is_same_action(&reach, action, candidate)) {
            followed.actions[other] = candidate;
            return followed;
        }
    }
    bool cheaper = is_cheaper(action, &followed.costs[own], &followed.costs[other]);
    if (own == AFTER)
        followed.outcome = cheaper ? OUTCOME_INTRODUCED : OUTCOME_SURFACED;
    else if (!cheaper)
        followed.outcome = OUTCOME_COST_STAYED;
    else
        followed.outcome = may_hide_costs(change) ? OUTCOME_UNPROVEN : OUTCOME_RESOLVED;
    return followed;
}

static int compare_outcomes(const void *first, const void *second)
{
    return COMPARE(((const ActionChange *)first)->outcome, ((const ActionChange *)second)->outcome);
}

GArray *change_follow_actions(const Change *change)
{
    GArray *list = g_array_new(false, false, sizeof(ActionChange));
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    /* One that the later run neither lists nor spares was no copy, for all that is known. */
    FOR_EACH (Action, action, change->lapsed) {
        ActionChange followed = follow(change, action, BEFORE);
        g_hash_table_add(matched, (void *)followed.actions[AFTER]);
        if (followed.outcome != OUTCOME_COST_STAYED)
            g_array_append_val(list, followed);
    }
    for (Side side = BEFORE; side < SIDES; side++) {
        FOR_EACH (Action, action, change->analyses[side]->actions->list) {
            if (side == AFTER && g_hash_table_contains(matched, action))
                continue;
            ActionChange followed = follow(change, action, side);
            g_hash_table_add(matched, (void *)followed.actions[AFTER]);
            g_array_append_val(list, followed);
        }
    }
    g_array_sort(list, compare_outcomes);
    return list;
}
