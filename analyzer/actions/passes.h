/* The parts of actions_choose(), in their order. */
#ifndef DAYU_ACTIONS_PASSES_H
#define DAYU_ACTIONS_PASSES_H

#include "actions/action.h"

static inline const Advice *first_advice(const Finding *finding)
{
    return &g_array_index(finding->advice, Advice, 0);
}

/* Lists of the findings that one edit settles, in the order of the table of advice. */
GPtrArray *group_by_edit(const Workflow *workflow, const GPtrArray *findings);

/* Equal for findings whose edit is at one line; NULL if that is not known. The caller frees it. */
char *line_to_change(const Workflow *workflow, const Finding *finding);

/* Which data and steps earlier actions have dealt with. */
typedef struct Claims Claims;
Claims *claims_new(const Workflow *workflow);
void claims_free(Claims *claims);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claims, claims_free)
void claims_add(Claims *claims, Action *action);

/* An action that makes the finding pointless, or NULL. */
Action *claims_find(const Claims *claims, const Finding *finding);

/* What actions are measured against. */
typedef struct {
    double seconds, io_seconds;
    double stored_bytes;
} Whole;

Whole measure_run(const Facts *facts);

/* Sets its savings, and returns whether they are worth the edit. */
bool weigh_action(const Facts *facts, const Whole *whole, Action *action);

/* The leading finding's advice. A chunk cache in it is one that suits all the action's datasets. */
Advice action_advice(const Action *action);

/* Whether dayu-run --tune would give most of its gain, with no edit. */
bool action_is_tunable(const Facts *facts, const Action *action);

/* Sets its sites, library and texts. */
void word_action(const Workflow *workflow, Action *action);

#endif
