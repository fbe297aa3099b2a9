/* A step that reads a whole log after each entry meets every version again and again, which would
 * be quadratic. This tells which part of a read can hold anything new to it. */
#ifndef DAYU_LINEAGE_REREADS_H
#define DAYU_LINEAGE_REREADS_H

#include "model/workflow.h"

/* Starts zeroed. */
typedef struct {
    GHashTable *readers;
    GPtrArray *changes; /* Region: what was written since there first was such a reader */
} Rereads;

void rereads_clear(Rereads *rereads);
void rereads_note_change(Rereads *rereads, Region *region);

/* The part of an exact read, ending at `time`, that has to be looked up. */
Region *rereads_narrow(Rereads *rereads, const Step *step, Region *region, Time time);

/* After the read: it met so many versions in that part. */
void rereads_note_read(Rereads *rereads, const Step *step, Region *region, guint versions);

/* The end of the step's last read that was narrowed, or INT64_MIN. */
Time rereads_last(const Rereads *rereads, const Step *step);

#endif
