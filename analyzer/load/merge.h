#ifndef DAYU_LOAD_MERGE_H
#define DAYU_LOAD_MERGE_H

#include "load/recording.h"

/* Writes the processes that load_processes found into the empty file `descriptor`, each once.
 * all->skipped, to which this may add, goes along. Returns 0 or an errno. */
int merge_write(Recordings *all, int descriptor);

#endif
