/* Counts every second and byte that findings would save once. */
#ifndef DAYU_FINDINGS_LEDGER_H
#define DAYU_FINDINGS_LEDGER_H

#include "findings/savings.h"

enum { SECONDS, BYTES, MEASURES };

/* The first two are the actions of an access. */
typedef enum { OF_READS = TRACE_READ, OF_WRITES = TRACE_WRITE, OF_OPENING, OF_STEP, KINDS } Kind;

typedef struct {
    Kind kind;
    void *owner; /* Access, Opening or Step */
    double amount[MEASURES];
} Saving;

/* For a finding that has set only its totals: Saving, spread over what its steps did to its
 * subjects. Free with g_array_unref(). */
GArray *savings_presume(const Facts *facts, const Finding *finding);

/* Waste is served first, then tuning, then notes, each in the table's order; each gets its share of
 * what the earlier ones left. Then demotes the tuning warnings that are left with too little. */
void ledger_settle(Inquiry *inquiry);

#endif
