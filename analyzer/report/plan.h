/* The critical path, the stages' I/O and the placement plan, in reports. */
#ifndef DAYU_REPORT_PLAN_H
#define DAYU_REPORT_PLAN_H

#include "facts/plan.h"
#include "pipeline/analysis.h"
#include "report/terminal.h"

json_t *critical_path_json(const Plan *plan);
json_t *stage_cost_json(const StageCost *cost);
json_t *peak_storage_json(const Plan *plan);
json_t *placement_json(const Placement *placement);

/* A line for each, with its text at `indent`. One stage alone gets none. */
void plan_put_text(const Analysis *analysis, Terminal *terminal, int indent);

#endif
