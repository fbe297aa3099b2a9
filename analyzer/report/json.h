/* The report for programs. docs/commands.md lists its fields, which later releases must keep. */
#ifndef DAYU_REPORT_JSON_H
#define DAYU_REPORT_JSON_H

#include "pipeline/analysis.h"

#include <stdio.h>

void report_write_json(const Analysis *analysis, FILE *output);

json_t *finding_json(const Analysis *analysis, const Finding *finding);

#endif
