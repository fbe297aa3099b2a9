/* What makes a finding pointless: its step goes, its data is no longer written, or the same step is
 * told a more thorough cure for the same data. */
#include "actions/passes.h"

#include <string.h>

struct Claims {
    const Workflow *workflow;
    GHashTable *dropped; /* Step, File or Dataset -> the Action that does away with it */
    GHashTable *cured;   /* File or Dataset -> Claim, a list */
};

typedef struct {
    Action *action;
    GHashTable *steps;
} Claim;

static void claim_clear(void *claim)
{
    g_hash_table_unref(((Claim *)claim)->steps);
}

Claims *claims_new(const Workflow *workflow)
{
    Claims *claims = g_new(Claims, 1);
    *claims = (Claims){workflow, g_hash_table_new(NULL, NULL),
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    return claims;
}

void claims_free(Claims *claims)
{
    g_hash_table_unref(claims->dropped);
    g_hash_table_unref(claims->cured);
    g_free(claims);
}

static void drop(Claims *claims, void *thing, Action *action)
{
    if (!g_hash_table_contains(claims->dropped, thing))
        g_hash_table_insert(claims->dropped, thing, action);
}

static void drop_step(Claims *claims, Step *step, Action *action)
{
    drop(claims, step, action);
    FOR_EACH (Opening, opening, step->openings)
        if (opening->file->creator == step)
            drop(claims, opening->file, action);
}

/* Advice to stop writing may be about a part, with the rest still to be written. */
static bool is_read(const Dataset *dataset)
{
    FOR_EACH (Access, access, dataset ? dataset->accesses : NULL)
        if (access->read)
            return true;
    return false;
}

static void cure(Claims *claims, void *thing, Action *action, GHashTable *steps)
{
    GArray *list = g_hash_table_lookup(claims->cured, thing);
    if (!list) {
        list = g_array_new(FALSE, FALSE, sizeof(Claim));
        g_array_set_clear_func(list, claim_clear);
        g_hash_table_insert(claims->cured, thing, list);
    }
    g_array_append_vals(list, &(Claim){action, g_hash_table_ref(steps)}, 1);
}

void claims_add(Claims *claims, Action *action)
{
    g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
    FOR_EACH (Step, step, action->steps) {
        g_hash_table_add(steps, step);
        if (action->cure->drops_steps)
            drop_step(claims, step, action);
    }
    FOR_EACH_VALUE (Subject, subject, action->subjects) {
        if (action->cure->drops_data && !is_read(subject->dataset))
            drop(claims, subject_entity(subject), action);
        if (action->cure->settles)
            cure(claims, subject_entity(subject), action, steps);
    }
}

static bool settles(const Claim *claim, const Finding *finding)
{
    const char *kinds = claim->action->cure->settles;
    if (!g_str_equal(kinds, "*") && !strstr(kinds, cure_of(first_advice(finding))->action))
        return false;
    return g_hash_table_contains(claim->steps, finding->steps->pdata[0]);
}

static Action *find_for(const Claims *claims, const void *thing, const Finding *finding)
{
    EditPlace place = cure_of(first_advice(finding))->place;
    if ((place == AT_CREATION || place == AT_WRITES) &&
        g_hash_table_contains(claims->dropped, thing))
        return g_hash_table_lookup(claims->dropped, thing);
    const GArray *list = g_hash_table_lookup(claims->cured, thing);
    FOR_EACH_VALUE (Claim, claim, list)
        if (settles(claim, finding))
            return claim->action;
    return NULL;
}

/* A file is dealt with if all is that the finding's step moves in it. */
static Action *find_for_contents(const Claims *claims, const File *file, const Finding *finding)
{
    Action *action = NULL;
    FOR_EACH (Dataset, dataset, file->datasets) {
        const Access *access =
            workflow_find_access(claims->workflow, finding->steps->pdata[0], dataset);
        if (!access || !access_moved_data(access) || dataset->coordinate)
            continue;
        action = find_for(claims, dataset, finding);
        if (!action)
            return NULL;
    }
    return action;
}

static Action *find_by_subjects(const Claims *claims, const Finding *finding)
{
    Action *action = NULL;
    FOR_EACH_VALUE (Subject, subject, finding->subjects) {
        action = find_for(claims, subject->file, finding);
        if (!action)
            action = subject->dataset ? find_for(claims, subject->dataset, finding)
                                      : find_for_contents(claims, subject->file, finding);
        if (!action)
            return NULL;
    }
    return action;
}

Action *claims_find(const Claims *claims, const Finding *finding)
{
    if (cure_of(first_advice(finding))->urgent)
        return NULL;
    Action *action = NULL;
    guint staying = 0;
    FOR_EACH (Step, step, finding->steps) {
        Action *dropping = g_hash_table_lookup(claims->dropped, step);
        action = dropping ? dropping : action;
        staying += !dropping;
    }
    /* Advice about steps alone, as to run them together, needs them all. */
    bool moot = finding->subjects->len ? staying == 0 : action != NULL;
    return moot ? action : find_by_subjects(claims, finding);
}
