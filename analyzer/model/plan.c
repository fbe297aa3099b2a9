#include "model/plan.h"

GArray *stage_costs(const Workflow *workflow)
{
    GArray *costs = g_array_new(false, true, sizeof(StageCost));
    FOR_EACH (Stage, stage, workflow->stages) {
        StageCost cost = {.stage = stage};
        FOR_EACH (Step, step, stage->steps) {
            cost.io_time += step->io_time;
            FOR_EACH (Access, access, step->accesses) {
                /* Its sources count the same bytes, and it has only the calls' time to add. */
                bool is_view = access->dataset->mappings != NULL;
                for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
                    cost.calls[action].busy += access->calls[action].busy;
                    cost.calls[action].count += is_view ? 0 : access->calls[action].count;
                    cost.calls[action].bytes += is_view ? 0 : access->calls[action].bytes;
                }
            }
        }
        g_array_append_val(costs, cost);
    }
    return costs;
}

const char *role_name(Role role)
{
    static const char *const names[] = {"input", "intermediate", "output"};
    return names[role];
}

void plan_free(Plan *plan)
{
    if (!plan)
        return;
    FOR_EACH_VALUE (Placement, placement, plan->placements)
        g_ptr_array_unref(placement->steps);
    g_array_unref(plan->placements);
    g_array_unref(plan->stages);
    g_ptr_array_unref(plan->critical_path);
    g_free(plan);
}
