/* What redundant-aggregation and redundant-copy share. */
#ifndef DAYU_RULES_COPY_FINDINGS_H
#define DAYU_RULES_COPY_FINDINGS_H

#include "rules/rule.h"

/* Fills workflow->copies within the settings' limits. */
void find_copies(Workflow *workflow, const Settings *settings);

/* Adds the findings for the copies of several sources, or for those of one. */
void report_copies(Analysis *analysis, bool of_several);

/* Why the workflow cannot do without the step, as a sentence to free; NULL if it can. */
char *reason_to_keep_step(const Analysis *analysis, const Step *step);

/* The copies of one finding. */
typedef struct {
    GPtrArray *copies;
    GPtrArray *targets, *sources; /* Dataset, each once */
    int64_t bytes;
    bool of_several;
} CopyGroup;

/* Sets the finding's message, advice and evidence. Its steps are set. */
void word_copies(const Analysis *analysis, const CopyGroup *group, bool removable,
                 Finding *finding);

/* A step of another stage that later wrote into the copy, and so would write into its sources; else
 * NULL. */
const Step *copy_updater(const Version *copy);

#endif
