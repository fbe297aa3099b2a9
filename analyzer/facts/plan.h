/* What a scheduler needs: where the time goes, and when each file belongs on fast storage. */
#ifndef DAYU_FACTS_PLAN_H
#define DAYU_FACTS_PLAN_H

#include "facts/facts.h"

/* What a stage's steps add up to. Attributes count in io_time only. */
typedef struct {
    Stage *stage;
    Time io_time;
    Tally calls[2]; /* dataset calls, by action */
} StageCost;

typedef enum {
    ROLE_INPUT,        /* nobody traced wrote it: stage it in */
    ROLE_INTERMEDIATE, /* passed between steps, or scratch: keep it local */
    ROLE_OUTPUT        /* declared a result, or holds data that nobody read: stage it out */
} Role;

/* One file's stay on fast storage. */
typedef struct {
    File *file;
    Role role;
    bool backs_output; /* a virtual dataset in an output reads from it */
    int64_t bytes;
    Step *first, *last; /* the first step to start, and the last to end, of those that need it */
    Time from, until;   /* first->began and last->ended, or the file's own end if that is earlier */
    GPtrArray *steps;   /* all that need it */
} Placement;

typedef struct {
    GPtrArray *critical_path; /* Step, in order */
    GHashTable *critical;     /* the same, as a set */
    Time critical_time;       /* the run's length if every step began as soon as it could */
    GArray *stages;           /* StageCost, as workflow->stages */
    GArray *placements;       /* Placement, as workflow->files */
    /* The most bytes held at once: with inputs there from the start and files staying until they
     * were removed, and with each file there only for its stay. */
    int64_t peak_before, peak_after;
} Plan;

const char *role_name(Role role);

const Plan *facts_plan(const Facts *facts);

/* Sets the first three members. */
void plan_find_critical_path(Plan *plan, const Lineage *lineage);

#endif
