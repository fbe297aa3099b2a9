/* Two findings may promise to shorten the same I/O. Rules say whose time they would save, each as
 * if it were alone, and savings_settle() then counts every second and byte once. */
#ifndef DAYU_RULES_SAVINGS_H
#define DAYU_RULES_SAVINGS_H

#include "rules/cost.h"
#include "rules/rule.h"

/* A warning that becomes a note if, with those like it, it saves too little to matter. */
Finding *analysis_add_tuning(Analysis *analysis, Confidence confidence);

/* These add to the finding's seconds and bytes. A negative saving counts as none. */
void finding_save_transfers(Finding *finding, Access *access, int action, double seconds,
                            int64_t bytes);
void finding_save_opening(Finding *finding, Opening *opening, double seconds);

/* Room on fast storage, which no change to the I/O competes for. */
void finding_save_storage(Finding *finding, int64_t bytes);

/* Run time that is not I/O time: the task would run beside another. */
void finding_save_waiting(Finding *finding, Task *task, double seconds);

/* Warnings are served before notes, and rules in the table's order; each gets its share of what
 * the earlier ones left. A finding that only sets its seconds and bytes is taken to save on its
 * tasks' accesses to its subjects. */
void savings_settle(Analysis *analysis);

#endif
