/* Recognises the ranks of one parallel launch, without MPI. */
#ifndef DAYU_RECORD_LAUNCH_H
#define DAYU_RECORD_LAUNCH_H

#include <stdbool.h>
#include <stdint.h>

/* Gives a number that all ranks of this launch find, and no other launch. Returns false outside a
 * launch of several ranks. Called under the lock. */
bool launch_identify(uint64_t *identity);

/* -1: none. */
int launch_rank(void);

/* The number of its ranks; 0 outside a launch, or if the launcher does not say. */
int launch_size(void);

#endif
