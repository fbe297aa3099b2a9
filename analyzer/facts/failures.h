/* The processes that did not get to do all their work, and so may hide readers. */
#ifndef DAYU_FACTS_FAILURES_H
#define DAYU_FACTS_FAILURES_H

#include "facts/facts.h"

typedef struct {
    const Process *process;
    const Step *step; /* NULL if the process is part of none */
    const char *name; /* the step's, or else the command */
    const char *what; /* "exited with an error" */
} Failure;

/* Failure, by start. */
const GArray *facts_failures(const Facts *facts);

#endif
