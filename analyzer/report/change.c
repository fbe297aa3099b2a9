#include "report/change.h"
#include "facts/plan.h"

#include "model/wording.h"

static void add_totals(Totals *sum, const StageCost *cost)
{
    sum->steps += list_length(cost->stage->steps);
    sum->io_time += cost->io_time;
    for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
        sum->calls[action].count += cost->calls[action].count;
        sum->calls[action].bytes += cost->calls[action].bytes;
    }
}

static void compare_stages(Change *change)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (Side side = BEFORE; side < SIDES; side++) {
        const Analysis *analysis = change->analyses[side];
        change->whole.totals[side].duration = analysis->workflow->duration;
        FOR_EACH_VALUE (StageCost, cost, facts_plan(analysis->facts)->stages) {
            const Stage *stage = cost->stage;
            guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, stage->name));
            if (place == 0) {
                StageChange added = {.name = stage->name};
                g_array_append_val(change->stages, added);
                place = change->stages->len;
                g_hash_table_insert(places, (void *)stage->name, GUINT_TO_POINTER(place));
            }
            Totals *totals = &g_array_index(change->stages, StageChange, place - 1).totals[side];
            totals->duration = stage->ended - stage->began;
            add_totals(totals, cost);
            add_totals(&change->whole.totals[side], cost);
        }
    }
}

static char *subject_key(const Workflow *workflow, const Finding *finding, const Subject *subject,
                         Way way)
{
    g_autofree char *key = counterpart_key(workflow, subject->file, subject->dataset, way);
    return g_strjoin("\n", finding->rule, key, NULL);
}

/* For a finding that is about steps alone. */
static char *stages_key(const Finding *finding)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Step, step, finding->steps)
        g_ptr_array_add(names, (void *)step->name);
    g_ptr_array_sort(names, names_compare);
    GString *key = g_string_new(finding->rule);
    const char *last = NULL;
    FOR_EACH (char, name, names) {
        if (g_strcmp0(name, last) != 0)
            g_string_append_printf(key, "\n%s", name);
        last = name;
    }
    return g_string_free(key, false);
}

static bool has_subjects(const Finding *finding)
{
    return finding->subjects && finding->subjects->len > 0;
}

/* One that is only possible may have been as bad as any: a second run in the same folder replaces
 * the files that would prove a copy. */
static void index_key(GHashTable *index, char *key, const Finding *finding)
{
    Severity severity =
        finding->confidence == CONFIDENCE_POSSIBLE ? SEVERITY_WARNING : finding->severity;
    guint rank = MAX(1 + severity, GPOINTER_TO_UINT(g_hash_table_lookup(index, key)));
    g_hash_table_insert(index, key, GUINT_TO_POINTER(rank));
}

/* key -> 1 + the highest severity */
static GHashTable *index_findings(const Analysis *analysis)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Finding, finding, analysis->findings) {
        if (!has_subjects(finding))
            index_key(index, stages_key(finding), finding);
        FOR_EACH_VALUE (Subject, subject, finding->subjects)
            for (Way way = 0; way < WAYS; way++)
                index_key(index, subject_key(analysis->workflow, finding, subject, way), finding);
    }
    return index;
}

/* 0 if the other run has no such finding about any of its subjects; else 1 + its severity there. */
static guint find_in(GHashTable *index, const Inventory *other, const Workflow *workflow,
                     const Finding *finding)
{
    if (!has_subjects(finding)) {
        g_autofree char *key = stages_key(finding);
        return GPOINTER_TO_UINT(g_hash_table_lookup(index, key));
    }
    guint rank = 0;
    FOR_EACH_VALUE (Subject, subject, finding->subjects) {
        Way way = inventory_surest_way(other, workflow, subject->file);
        g_autofree char *key = subject_key(workflow, finding, subject, way);
        rank = MAX(rank, GPOINTER_TO_UINT(g_hash_table_lookup(index, key)));
    }
    return rank;
}

static GPtrArray *findings_only_in(const Change *change, Side side)
{
    const Analysis *own = change->analyses[side];
    Side other = side == BEFORE ? AFTER : BEFORE;
    g_autoptr(GHashTable) index = index_findings(change->analyses[other]);
    GPtrArray *findings = g_ptr_array_new();
    FOR_EACH (Finding, finding, own->findings) {
        guint rank = find_in(index, change->inventories[other], own->workflow, finding);
        /* A note that became a warning is news, unless a slower run could have made it so. */
        bool worse = side == AFTER && rank < 1 + finding->severity && !finding->timed;
        if (rank == 0 || worse)
            g_ptr_array_add(findings, finding);
    }
    return findings;
}

Change *change_new(const Analysis *before, const Analysis *after)
{
    Change *change = g_new0(Change, 1);
    change->analyses[BEFORE] = before;
    change->analyses[AFTER] = after;
    change->stages = g_array_new(false, true, sizeof(StageChange));
    change->regressions = g_ptr_array_new_with_free_func(g_free);
    for (Side side = BEFORE; side < SIDES; side++)
        change->inventories[side] = inventory_new(change->analyses[side]->workflow);
    compare_stages(change);
    change->lapsed = actions_of_lapsed_copies(before->facts, before->findings);
    change->actions = change_follow_actions(change);
    change->resolved = findings_only_in(change, BEFORE);
    change->introduced = findings_only_in(change, AFTER);
    return change;
}

void change_free(Change *change)
{
    for (Side side = BEFORE; side < SIDES; side++)
        inventory_free(change->inventories[side]);
    g_array_unref(change->actions);
    g_ptr_array_unref(change->lapsed);
    g_array_unref(change->stages);
    g_ptr_array_unref(change->resolved);
    g_ptr_array_unref(change->introduced);
    g_ptr_array_unref(change->regressions);
    g_free(change);
}
