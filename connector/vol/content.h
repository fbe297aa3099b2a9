/* Fingerprints of the values that a read or write moved, for DAYU_CONTENT=1. */
#ifndef DAYU_VOL_CONTENT_H
#define DAYU_VOL_CONTENT_H

#include "dataset.h"

/* One dataset's share of a call that has succeeded. */
struct moved_values {
    const void *buffer;
    hid_t memory_type, transfer_list;
    hid_t memory_space; /* negative: the buffer holds nothing but the values */
    hid_t file_space;   /* negative: none, for the selection is a box */
    const struct selection *selection;
};

/* Fills in the call's content, unless the values in memory may differ from the stored ones. */
void content_take(struct connector *connector, struct dataset *dataset,
                  const struct moved_values *moved, struct trace_operation *call);

#endif
