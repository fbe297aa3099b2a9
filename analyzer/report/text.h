/* The report for a terminal. */
#ifndef DAYU_REPORT_TEXT_H
#define DAYU_REPORT_TEXT_H

#include "pipeline/analysis.h"

#include <stdio.h>

/* Brief, it gives the actions on one screen. `in_full` adds every finding, and the plan. */
void report_write_text(const Analysis *analysis, bool in_full, FILE *output);

#endif
