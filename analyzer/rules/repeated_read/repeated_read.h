/* The parts of the repeated-read rule. */
#ifndef DAYU_RULES_REPEATED_READ_H
#define DAYU_RULES_REPEATED_READ_H

#include "findings/savings.h"
#include "rules/rule.h"

void repeated_read_judge_openings(Inquiry *inquiry);
void repeated_read_judge_families(Inquiry *inquiry);

/* Training reads its data once an epoch by design. That is a fault only if it slows it down. */
void repeated_read_demote_if_slight(const Inquiry *inquiry, Finding *finding);

/* The slices around what was read, or NULL if they are the whole dataset. The caller frees it. */
char *repeated_read_slices(const Dataset *dataset, const Region *read);

bool repeated_read_written_between(const Inquiry *inquiry, const Dataset *dataset, Time first,
                                   Time last);

#endif
