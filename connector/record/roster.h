/* Joins the files of a launch that leaves many. Its processes on one host keep a list of their
 * files in that host's memory, and whichever ends at the right moment has dayu-join put them
 * together. So dayu-run need not stay as a parent, and no process waits for another.
 *
 * The list is only a hint: without it, each file stays as it is. */
#ifndef DAYU_RECORD_ROSTER_H
#define DAYU_RECORD_ROSTER_H

#include "record/record.h"

#define ROSTER_VARIABLE "DAYU_JOIN"

/* For a launcher: the variable's value for the command that this process will become, or NULL if
 * the present one holds. `preloaded` says that the command's end will be seen. */
DAYU_EXPORT const char *dayu_record_roster(const char *folder, const char *joiner, bool preloaded);

/* Whether this is the process that dayu-run became, and no rank. Called under the lock. */
bool roster_is_command(void);

/* These are called under the lock, with the path of the process's spool, which may be NULL when it
 * leaves. One that does not exit is about to exec. */
void roster_enter(const char *spool);
void roster_leave(const char *spool, bool exits);

#endif
