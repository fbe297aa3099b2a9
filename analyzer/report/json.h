/* The report for programs. docs/commands.md lists its fields, which later releases must keep. */
#ifndef DAYU_REPORT_JSON_H
#define DAYU_REPORT_JSON_H

#include "facts/blind/spots.h"
#include "pipeline/analysis.h"

#include <stdio.h>

void report_write_json(const Analysis *analysis, FILE *output);

/* Its parts that the HTML report holds too. */
json_t *summary_json(const Analysis *analysis);
json_t *blind_spot_json(const BlindSpot *spot);
json_t *finding_json(const Analysis *analysis, const Finding *finding);

#endif
