/* A rule is a file that defines a Rule, and a row in table.h. */
#ifndef DAYU_RULES_RULE_H
#define DAYU_RULES_RULE_H

#include "model/finding.h"
#include "model/wording.h"
#include "rules/settings.h"

typedef struct {
    const char *name;
    const char *finds, *advises; /* a line each */
    const char *explanation;     /* a paragraph: how it decides, and when it stays silent */
    void (*run)(Analysis *analysis);
} Rule;

#define RULE(name) extern const Rule name##_rule;
#include "rules/table.h"
#undef RULE

/* NULL-ended. */
extern const Rule *const all_rules[];

/* Fails with the nearest name. */
const Rule *rule_named(const char *name, GError **error);

static inline double threshold(const Analysis *analysis, ThresholdId id)
{
    return analysis->settings->thresholds[id];
}

/* Looks for copies, runs the chosen rules and ranks their findings. The workflow and the settings
 * must outlive the result. */
Analysis *analysis_run(Workflow *workflow, const Settings *settings);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

#endif
