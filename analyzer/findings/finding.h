/* What the rules conclude. Reports and graphs show it; rules never print. */
#ifndef DAYU_FINDINGS_FINDING_H
#define DAYU_FINDINGS_FINDING_H

#include "copies/copy.h"
#include "facts/facts.h"
#include "findings/advice.h"

#include <jansson.h>

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING } Severity;

typedef struct {
    File *file;
    Dataset *dataset; /* NULL: the whole file */
} Subject;

/* The one of the two that tells it from others. */
static inline void *subject_entity(const Subject *subject)
{
    return subject->dataset ? (void *)subject->dataset : subject->file;
}

/* Texts are owned by the finding. They are whole sentences, and hold users' names as they are: the
 * one who shows them escapes them. */
typedef struct {
    const char *rule;
    Severity severity;
    Confidence confidence;
    GPtrArray *steps; /* those to change */
    GArray *subjects; /* Subject: what it is about */
    int64_t bytes;    /* that following the advice would save */
    double seconds;   /* likewise; no two findings count the same saving */
    bool up_to;       /* much of that lies between calls, where the program computes too */
    const Site *site; /* to change, where its advice and subjects would not lead there; or NULL */
    char *message;
    GArray *advice;      /* Advice: the best, and then alternatives */
    GPtrArray *evidence; /* what was seen */
    GPtrArray *unseen;   /* what was not, and could overturn it */
    /* Findings of a rule read as one if their verdicts, their stages and this are equal. NULL
     * stands for the first subject's dataset name. */
    char *likeness;
    GHashTable *members;     /* of `steps` and `subjects` */
    GArray *savings;         /* whose time it would save; see savings.h */
    bool depends_on_saving;  /* it is a warning only if it saves enough */
    bool timed;              /* its severity hangs on timings, so a slower run may raise it */
    bool removes_steps;      /* following it does away with its steps altogether */
    bool proof_lapsed;       /* it is only possible because its files changed after the run */
    double seconds_at_scale; /* of the run, on storage that many nodes share; see facts/ranks.h */
    double seconds_alone;    /* if no other finding were followed */
    const char *shared_with; /* a rule that was given part of that; NULL: none */
    json_t *details;         /* an object: further fields of the JSON finding */
} Finding;

/* What a rule is given: all that is known, and the list that it adds to. */
typedef struct {
    const Workflow *workflow;
    const Lineage *lineage;
    const Facts *facts;
    const char *rule; /* the one that is running */
    GPtrArray *findings;
} Inquiry;

static inline double threshold(const Inquiry *inquiry, ThresholdId id)
{
    return facts_threshold(inquiry->facts, id);
}

/* Adds an empty finding, of the rule that is running. */
Finding *inquiry_add(Inquiry *inquiry, Severity severity, Confidence confidence);

void finding_free(Finding *finding);

/* Adding the same step or subject again is harmless. */
void finding_add_step(Finding *finding, Step *step);
void finding_add_dataset(Finding *finding, Dataset *dataset);
void finding_add_file(Finding *finding, File *file);
void finding_add_evidence(Finding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);
void finding_add_unseen(Finding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Copies the advice's shape and text. */
void finding_advise(Finding *finding, Advice advice);

/* Makes it a possible note if some of the run is missing from the trace, and says so. For
 * findings that rest on something not having happened. Returns whether it did. */
bool finding_doubt_if_trace_is_partial(Finding *finding, const Workflow *workflow);

/* The order of the report: a comparison for a GPtrArray of findings. */
int finding_compare(const void *first, const void *second);

/* The same, and also if a step died or still runs: for findings about what is never needed again.
 */
void finding_doubt_if_run_is_unfinished(Finding *finding, const Workflow *workflow);

/* Lists of like findings, each ranked, and ranked by their sums. Free with g_ptr_array_unref(). */
GPtrArray *findings_group_alike(const GPtrArray *findings);

const char *severity_name(Severity severity);
const char *confidence_name(Confidence confidence);

#endif
