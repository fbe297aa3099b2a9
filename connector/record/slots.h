/* Changes the pointers to functions that the loader filled in. */
#ifndef DAYU_RECORD_SLOTS_H
#define DAYU_RECORD_SLOTS_H

#include "record/record.h"

/* `slot` lies in the data of a loaded object, which may have been made read-only since. */
DAYU_EXPORT bool dayu_record_fill_slot(void **slot, void *function);

#endif
