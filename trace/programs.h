/* What the recorder and the analyzer both know of common programs, by name. */
#ifndef DAYU_TRACE_PROGRAMS_H
#define DAYU_TRACE_PROGRAMS_H

#include <stdbool.h>

/* Each takes a command line, or only its first word. */

bool trace_is_shell(const char *command);

/* It answers a question by its exit status, or is tried by libraries that can do without. */
bool trace_may_fail(const char *command);

/* It prints files, and is often cut off by `head`. */
bool trace_is_filter(const char *command);

#endif
