/* A rule is a file that defines a Rule, and a row in table.h. */
#ifndef DAYU_RULES_RULE_H
#define DAYU_RULES_RULE_H

#include "findings/finding.h"
#include "model/wording.h"

typedef struct {
    const char *name;
    const char *finds, *advises; /* a line each */
    const char *explanation;     /* a paragraph: how it decides, and when it stays silent */
    void (*run)(Inquiry *inquiry);
} Rule;

#define RULE(name) extern const Rule name##_rule;
#include "rules/table.h"
#undef RULE

/* NULL-ended. */
extern const Rule *const all_rules[];

/* Fails with the nearest name. */
const Rule *rule_named(const char *name, GError **error);

/* Runs the chosen rules. Returns their findings: warnings first, then by seconds and bytes. */
GPtrArray *rules_run(const Facts *facts);

#endif
