/* The table of rules, and running them. */
#include "base/progress.h"
#include "findings/grain.h"
#include "findings/ledger.h"
#include "rules/rule.h"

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
    return !settings->no_rules &&
           (!settings->only || g_strv_contains((const char *const *)settings->only, rule)) &&
           !(settings->ignore && g_strv_contains((const char *const *)settings->ignore, rule));
}

static bool is_about_building(const Finding *finding)
{
    FOR_EACH (Step, step, finding->steps)
        if (!step->builds)
            return false;
    return finding->steps->len;
}

GPtrArray *rules_run(const Facts *facts)
{
    Inquiry inquiry = {facts->workflow, facts->lineage, facts, NULL,
                       g_ptr_array_new_with_free_func((GDestroyNotify)finding_free)};
    for (const Rule *const *rule = all_rules; *rule; rule++) {
        inquiry.rule = (*rule)->name;
        progress_show(inquiry.rule, 0, 0);
        if (is_chosen(facts->settings, inquiry.rule))
            (*rule)->run(&inquiry);
    }
    for (guint i = inquiry.findings->len; i-- > 0;)
        if (is_about_building(inquiry.findings->pdata[i]))
            g_ptr_array_remove_index(inquiry.findings, i);
    grain_tell(&inquiry);
    ledger_settle(&inquiry);
    g_ptr_array_sort(inquiry.findings, finding_compare);
    return inquiry.findings;
}
