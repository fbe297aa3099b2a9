/* Rules find; actions are what a person does. One edit is one action, whatever number of files,
 * datasets and rules it settles. */
#ifndef DAYU_ACTIONS_ACTION_H
#define DAYU_ACTIONS_ACTION_H

#include "actions/cure.h"

typedef struct {
    char *id;     /* its kind, and a number from the second of that kind: "keep-open-2" */
    guint number; /* its place in the report, from 1 */
    const Cure *cure;
    GPtrArray *findings; /* that ask for it; the first gives it its words */
    GPtrArray *settled;  /* Finding: that it makes pointless */
    GPtrArray *steps;
    GArray *subjects;
    GPtrArray *sites;
    Library library; /* of the code */
    Confidence confidence;
    double seconds, share; /* of the run's length */
    bool up_to;            /* the seconds are a bound: see Finding */
    bool at_scale;         /* it pays only on more nodes than this run had */
    int64_t bytes;         /* that are no longer moved or stored */
    int64_t stored_bytes;  /* that it frees on disk */
    bool tunable;          /* dayu-run --tune gives most of the gain */
    char *title, *sentence;
    char *code; /* lines to write or run; NULL: none */
} Action;

typedef struct {
    GPtrArray *list;        /* those worth doing, the best first */
    GHashTable *by_finding; /* see action_of() */
    double run_seconds;     /* during which anything traced ran */
    double io_seconds;      /* the part of that spent on I/O */
    double saved_seconds;   /* by all the actions */
} Actions;

/* The findings must outlive the result. */
Actions *actions_choose(const Facts *facts, const GPtrArray *findings);
void actions_free(Actions *actions);

/* A rerun in place replaces the files that proved a copy, and its action is gone with them. These
 * are the actions that such copies would make: Action, for comparing runs and never as advice. */
GPtrArray *actions_of_lapsed_copies(const Facts *facts, const GPtrArray *findings);

/* The listed action that settles a finding, or NULL. */
static inline const Action *action_of(const Actions *actions, const Finding *finding)
{
    return g_hash_table_lookup(actions->by_finding, finding);
}

#endif
