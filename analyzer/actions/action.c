#include "actions/passes.h"

static void action_free(void *pointer)
{
    Action *action = pointer;
    g_ptr_array_unref(action->findings);
    g_clear_pointer(&action->settled, g_ptr_array_unref);
    g_ptr_array_unref(action->steps);
    g_array_unref(action->subjects);
    g_clear_pointer(&action->sites, g_ptr_array_unref);
    g_free(action->id);
    g_free(action->title);
    g_free(action->sentence);
    g_free(action->code);
    g_free(action);
}

/* The most thorough advice leads, and of that the costliest case. */
static int compare_findings(const void *first, const void *second)
{
    const Finding *a = *(Finding *const *)first, *b = *(Finding *const *)second;
    if (first_advice(a)->kind != first_advice(b)->kind)
        return COMPARE(first_advice(a)->kind, first_advice(b)->kind);
    /* Ranks that move nothing must be told of, or the others hang. */
    if (first_advice(a)->kind == ADVICE_USE_COLLECTIVE &&
        first_advice(a)->count != first_advice(b)->count)
        return COMPARE(first_advice(b)->count, first_advice(a)->count);
    /* Where data goes, its size says more than a few milliseconds do. */
    if (cure_of(first_advice(a))->drops_data)
        return COMPARE(b->bytes, a->bytes);
    return COMPARE(b->seconds_alone, a->seconds_alone);
}

/* Takes over the list, whose first finding leads. */
static Action *action_led_by(GPtrArray *findings)
{
    Action *action = g_new0(Action, 1);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    action->findings = findings;
    action->steps = g_ptr_array_new();
    action->subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    action->confidence = CONFIDENCE_CERTAIN;
    action->cure = cure_of(first_advice(findings->pdata[0]));
    FOR_EACH (Finding, finding, findings) {
        action->confidence = MIN(action->confidence, finding->confidence);
        FOR_EACH (Step, step, finding->steps)
            if (g_hash_table_add(seen, step))
                g_ptr_array_add(action->steps, step);
        FOR_EACH_VALUE (Subject, subject, finding->subjects)
            if (g_hash_table_add(seen, subject_entity(subject)))
                g_array_append_vals(action->subjects, subject, 1);
    }
    return action;
}

static Action *action_new(GPtrArray *findings)
{
    g_ptr_array_sort(findings, compare_findings);
    return action_led_by(findings);
}

/* An action for each edit that no earlier one makes pointless. */
static GPtrArray *find_candidates(const Workflow *workflow, const GPtrArray *findings)
{
    GPtrArray *candidates = g_ptr_array_new();
    g_autoptr(GPtrArray) groups = group_by_edit(workflow, findings);
    g_autoptr(Claims) claims = claims_new(workflow);
    FOR_EACH (GPtrArray, group, groups) {
        GPtrArray *own = NULL;
        FOR_EACH (Finding, finding, group) {
            Action *earlier = claims_find(claims, finding);
            list_add(earlier ? &earlier->settled : &own, finding);
        }
        if (own) {
            Action *action = action_new(own);
            g_ptr_array_add(candidates, action);
            claims_add(claims, action);
        }
    }
    return candidates;
}

/* Frees the two. */
static Action *action_join(Action *lead, Action *other)
{
    GPtrArray *findings = g_ptr_array_copy(lead->findings, NULL, NULL);
    g_ptr_array_extend(findings, other->findings, NULL, NULL);
    Action *both = action_led_by(findings);
    both->settled = g_steal_pointer(&lead->settled);
    FOR_EACH (Finding, finding, other->settled)
        list_add(&both->settled, finding);
    action_free(lead);
    action_free(other);
    return both;
}

/* A line that reads piece by piece may also read an index or a mask again for each piece. Reading
 * all of it before the loop is one edit. Each part pays alone, so that no trifle leads. */
static void join_reads_of_a_line(const Facts *facts, const Whole *whole, GPtrArray *actions)
{
    g_autoptr(GHashTable) repeating = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* The table of advice has reading once before reading in larger calls. */
    FOR_EACH (Action, action, actions) {
        bool repeats = action->cure == &read_once_cure;
        g_autofree char *line = repeats || action->cure->batches_reads
                                    ? line_to_change(facts->workflow, action->findings->pdata[0])
                                    : NULL;
        Action **earlier = line ? g_hash_table_lookup(repeating, line) : NULL;
        if (line && repeats) {
            g_hash_table_insert(repeating, g_steal_pointer(&line), &actions->pdata[action_index]);
        } else if (earlier && *earlier) {
            actions->pdata[action_index] = action_join(action, g_steal_pointer(earlier));
            weigh_action(facts, whole, actions->pdata[action_index]);
        }
    }
}

static int compare_actions(const void *first, const void *second)
{
    const Action *a = *(Action *const *)first, *b = *(Action *const *)second;
    if (a->cure->urgent != b->cure->urgent)
        return COMPARE(b->cure->urgent, a->cure->urgent);
    return a->seconds != b->seconds ? COMPARE(b->seconds, a->seconds) : COMPARE(b->bytes, a->bytes);
}

static char *next_id(GHashTable *counts, const char *kind)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(counts, kind)) + 1;
    g_hash_table_insert(counts, (char *)kind, GUINT_TO_POINTER(number));
    return number > 1 ? g_strdup_printf("%s-%u", kind, number) : g_strdup(kind);
}

Actions *actions_choose(const Facts *facts, const GPtrArray *findings)
{
    Whole whole = measure_run(facts);
    Actions *actions = g_new(Actions, 1);
    *actions = (Actions){.list = g_ptr_array_new_with_free_func(action_free),
                         .by_finding = g_hash_table_new(NULL, NULL),
                         .run_seconds = whole.seconds,
                         .io_seconds = whole.io_seconds};

    g_autoptr(GPtrArray) candidates = find_candidates(facts->workflow, findings);
    g_autoptr(GPtrArray) paying = g_ptr_array_new();
    FOR_EACH (Action, action, candidates) {
        if (weigh_action(facts, &whole, action))
            g_ptr_array_add(paying, action);
        else
            action_free(action);
    }
    join_reads_of_a_line(facts, &whole, paying);
    for (guint i = 0; i < paying->len; i++)
        if (paying->pdata[i])
            g_ptr_array_add(actions->list, paying->pdata[i]);
    g_ptr_array_sort(actions->list, compare_actions);

    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Action, action, actions->list) {
        action->number = action_index + 1;
        action->id = next_id(counts, action->cure->action);
        action->tunable = action_is_tunable(facts, action);
        word_action(facts->workflow, action);
        actions->saved_seconds = MIN(whole.seconds, actions->saved_seconds + action->seconds);
        FOR_EACH (Finding, finding, action->findings)
            g_hash_table_insert(actions->by_finding, finding, action);
        FOR_EACH (Finding, finding, action->settled)
            g_hash_table_insert(actions->by_finding, finding, action);
    }
    return actions;
}

GPtrArray *actions_of_lapsed_copies(const Facts *facts, const GPtrArray *findings)
{
    Whole whole = measure_run(facts);
    GPtrArray *actions = g_ptr_array_new_with_free_func(action_free);
    GPtrArray **by_stage = g_new0(GPtrArray *, facts->workflow->stages->len);
    FOR_EACH (Finding, finding, findings)
        if (finding->proof_lapsed)
            list_add(&by_stage[((Step *)finding->steps->pdata[0])->stage->index], finding);
    for (guint stage = 0; stage < facts->workflow->stages->len; stage++) {
        if (!by_stage[stage])
            continue;
        Action *action = action_new(by_stage[stage]);
        action->cure = &read_sources_cure;
        /* Its worth is not known: the proof also told whether the whole step could go. */
        weigh_action(facts, &whole, action);
        action->id = g_strdup_printf("lapsed-%u", actions->len + 1);
        word_action(facts->workflow, action);
        g_ptr_array_add(actions, action);
    }
    g_free(by_stage);
    return actions;
}

void actions_free(Actions *actions)
{
    g_ptr_array_unref(actions->list);
    g_hash_table_unref(actions->by_finding);
    g_free(actions);
}
