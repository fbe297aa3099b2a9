/* What the user asked of dayu-run. */
#ifndef DAYU_RUN_REQUEST_H
#define DAYU_RUN_REQUEST_H

#include <stdbool.h>

/* As in env and timeout, dayu-run's own failures keep clear of common exit statuses. */
enum { STATUS_USAGE = 2, STATUS_FAILED = 125, STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127 };

struct request {
    const char *directory, *task, *run, *tune_memory; /* NULL: not given */
    bool content, tune, no_sites, no_posix, print;
    char **command; /* NULL-ended; empty with --env */
};

/* Exits after --help, --version and mistakes. */
struct request request_parse(int argc, char **argv);

/* Prints "dayu-run: ..." and exits. */
_Noreturn void fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
