/* The table of low-level requests: a row for each, written as the trace is read. */
#ifndef DAYU_REPORT_REQUESTS_H
#define DAYU_REPORT_REQUESTS_H

#include "model/workflow.h"

#include <stdio.h>

typedef enum { ROWS_CSV, ROWS_JSONL } RowFormat;

/* Under MPI-IO, the rows are its system calls if they were seen, and `logical` is not set. */
void requests_write(const Workflow *workflow, RowFormat format, bool logical, FILE *output);

#endif
