/* Works out the plan. Rules may rely on it: it is made before they run. */
#ifndef DAYU_RULES_PLANNING_H
#define DAYU_RULES_PLANNING_H

#include "model/plan.h"

/* Also sets Step.critical. */
Plan *plan_make(Workflow *workflow);

void plan_find_critical_path(Plan *plan, Workflow *workflow);

#endif
