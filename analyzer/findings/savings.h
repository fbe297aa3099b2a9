/* Two findings may promise to shorten the same I/O. Rules say whose time they would save, each as
 * if it were alone, and ledger.h then counts every second and byte once. A finding that only
 * sets its totals is taken to save on what its steps did to its subjects. */
#ifndef DAYU_FINDINGS_SAVINGS_H
#define DAYU_FINDINGS_SAVINGS_H

#include "facts/cost.h"
#include "facts/spent.h"
#include "findings/finding.h"
#include "model/wording.h"

/* A warning that becomes a note if, with those like it, it saves too little to matter. */
Finding *inquiry_add_tuning(Inquiry *inquiry, Confidence confidence);

/* These add to the finding's seconds and bytes. A negative saving counts as none. */
void finding_save_transfers(Finding *finding, Access *access, int action, double seconds,
                            int64_t bytes);
void finding_save_opening(Finding *finding, Opening *opening, double seconds);

/* That share of all that the step spent on the file: its openings, and its datasets. */
void finding_save_file(Finding *finding, const Facts *facts, Step *step, const File *file,
                       double share);

/* Room on fast storage, which no change to the I/O competes for. */
void finding_save_storage(Finding *finding, int64_t bytes);

/* Run time that is not I/O time: the step would run beside another. */
void finding_save_waiting(Finding *finding, Step *step, double seconds);

/* What writing it took, with the library's work around the calls. */
double version_seconds(const Facts *facts, const Version *version);

/* Neither reading the sources nor writing the copy. The bytes count once, as those not read. */
void finding_save_copy(Finding *finding, const Facts *facts, const Copy *copy, double read_seconds);

#endif
