/* Time that HDF5 spends on a file without moving a dataset's values. Without HDF5's internals it
 * goes unrecorded: finding an object's file would then read its header. */
#ifndef DAYU_VOL_UPKEEP_H
#define DAYU_VOL_UPKEEP_H

#include "connector.h"

/* After a successful call that found, made or changed a group or an attribute at `object`. */
void upkeep_record_lookup(struct connector *connector, void *object, H5I_type_t type, hid_t list,
                          int64_t began);

/* After a successful flush of `object`. */
void upkeep_record_flush(struct connector *connector, void *object, H5I_type_t type, hid_t list,
                         int64_t began);

#endif
