/* The table of rules, and running them. */
#include "model/progress.h"
#include "rules/copy_findings.h"
#include "rules/keep.h"
#include "rules/ledger.h"
#include "rules/planning.h"

const Rule *const all_rules[] = {
#define RULE(name) &name##_rule,
#include "rules/table.h"
#undef RULE
    NULL,
};

const Rule *rule_named(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(all_rules)] = {0};
    for (size_t i = 0; all_rules[i]; i++)
        names[i] = all_rules[i]->name;
    int place = choose("rule", name, names, error);
    return place < 0 ? NULL : all_rules[place];
}

static bool is_chosen(const Settings *settings, const char *rule)
{
    return (!settings->only || g_strv_contains((const char *const *)settings->only, rule)) &&
           !(settings->ignore && g_strv_contains((const char *const *)settings->ignore, rule));
}

Analysis *analysis_run(Workflow *workflow, const Settings *settings)
{
    Analysis *analysis = g_new0(Analysis, 1);
    analysis->workflow = workflow;
    analysis->settings = settings;
    analysis->findings = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
    analysis->results = g_ptr_array_new();
    analysis->results_declared = keep_mark(workflow, settings->keep);
    analysis->plan = plan_make(workflow);
    analysis->costs = cost_model_fit(workflow);

    find_copies(workflow, settings);

    for (const Rule *const *rule = all_rules; *rule; rule++) {
        analysis->rule = (*rule)->name;
        progress_show(analysis->rule, 0, 0);
        if (is_chosen(settings, analysis->rule))
            (*rule)->run(analysis);
    }

    ledger_settle(analysis);
    g_ptr_array_sort(analysis->findings, finding_compare);
    progress_clear();
    return analysis;
}

void analysis_free(Analysis *analysis)
{
    g_ptr_array_unref(analysis->findings);
    g_ptr_array_unref(analysis->results);
    plan_free(analysis->plan);
    g_free(analysis->costs);
    g_free(analysis);
}
