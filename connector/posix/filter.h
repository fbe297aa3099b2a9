/* Which plain files are a workflow's data, as opposed to its software and the system's. */
#ifndef DAYU_POSIX_FILTER_H
#define DAYU_POSIX_FILTER_H

#include <stdbool.h>

void filter_start(const char *trace_folder, int argc, char **argv);

/* Takes an absolute, resolved path. */
bool filter_wants(const char *path);

/* Whether a path, as the program gave it, is unwanted without asking the system where it leads. */
bool filter_rejects_on_sight(const char *path);

bool filter_is_trace_folder(const char *path);

#endif
