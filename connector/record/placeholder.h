/* A process has no trace before its first I/O, and can leave none once it is killed. So the command
 * of dayu-run, whose end no traced parent sees, begins with a small file that says it has started.
 * Called under the lock. */
#ifndef DAYU_RECORD_PLACEHOLDER_H
#define DAYU_RECORD_PLACEHOLDER_H

/* For when the process has a spool, or an ending. */
void placeholder_remove(void);

#endif
