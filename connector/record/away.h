/* Spools that are mapped away from the trace folder. On a shared file system, a fault in a mapping
 * can kill the program, so the folder gets only copies. Called under the lock. */
#ifndef DAYU_RECORD_AWAY_H
#define DAYU_RECORD_AWAY_H

#include "trace/spool.h"

/* Whether the file lies on this host's own storage. */
bool away_is_local(int descriptor);
bool away_is_local_type(uint32_t type);

/* Whether the spool must not be mapped in the folder that holds this file. */
bool away_is_needed(int descriptor);

/* Creates the file that stands for the spool `home`, in the first place where `use`, which returns
 * an errno, can use it. Leaves `live` empty if there is none. */
void away_create(const char *home, char live[TRACE_MAX_LIVE_PATH], int (*use)(int descriptor));

/* Gives the name in `folder` of the spool that is mapped as `live`, in PATH_MAX bytes. */
bool away_find_home(const char *folder, const char *live, char *home);

/* If `home` is a copy, puts the spool itself in its place. For a process that records no more. */
void away_bring_home(const char *home);

#endif
