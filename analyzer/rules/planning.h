/* Works out the plan. Rules may rely on it: it is made before they run. */
#ifndef DAYU_RULES_PLANNING_H
#define DAYU_RULES_PLANNING_H

#include "model/plan.h"
#include "rules/settings.h"

/* Also sets Task.critical. */
Plan *plan_make(Workflow *workflow, const Settings *settings);

void plan_find_critical_path(Plan *plan, Workflow *workflow);

#endif
