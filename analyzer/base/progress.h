/* One line on standard error for long work: only on a terminal, and only after half a second. */
#ifndef DAYU_BASE_PROGRESS_H
#define DAYU_BASE_PROGRESS_H

#include <stdint.h>

/* Cheap, and safe from any thread. A total of 0 shows the label alone. */
void progress_show(const char *label, int64_t done, int64_t total);
void progress_clear(void);

#endif
