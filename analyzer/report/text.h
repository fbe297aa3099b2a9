/* The report for a terminal. */
#ifndef DAYU_REPORT_TEXT_H
#define DAYU_REPORT_TEXT_H

#include "pipeline/analysis.h"

#include <stdio.h>

/* Brief, it aims at one screen. `in_full` gives every finding with all its evidence. */
void report_write_text(const Analysis *analysis, bool in_full, FILE *output);

#endif
