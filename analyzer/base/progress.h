/* One line on standard error for long work: only on a terminal, and only after half a second. */
#ifndef DAYU_BASE_PROGRESS_H
#define DAYU_BASE_PROGRESS_H

#include <stdint.h>

/* Cheap, and safe from any thread. The label is a constant. A total of 0 shows no share. */
void progress_show(const char *label, int64_t done, int64_t total);
void progress_clear(void);

/* Draws the line, with the time so far. A thread of its own calls it, so the line never stalls. */
void progress_refresh(void);

/* Takes the line away for good. Async-signal-safe. */
void progress_erase(void);

#endif
