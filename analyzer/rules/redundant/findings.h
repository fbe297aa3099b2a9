/* What redundant-aggregation and redundant-copy share. */
#ifndef DAYU_RULES_REDUNDANT_FINDINGS_H
#define DAYU_RULES_REDUNDANT_FINDINGS_H

#include "facts/copies.h"
#include "rules/rule.h"

/* Adds the findings for the copies of several sources, or for those of one. */
void report_copies(Inquiry *inquiry, bool of_several);

/* The copies of one finding. */
typedef struct {
    GPtrArray *copies;
    GPtrArray *targets, *sources; /* Dataset, each once */
    int64_t bytes;
    bool of_several;
} CopyGroup;

/* Sets the finding's message, advice and evidence. Its steps are set. */
void word_copies(const Inquiry *inquiry, const CopyGroup *group, bool removable, Finding *finding);

#endif
