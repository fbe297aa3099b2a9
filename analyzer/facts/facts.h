/* What rules and reports want to know beyond the lineage. Each fact is worked out when it is first
 * asked for, through the function that its own header declares: facts_plan(), facts_copies(). */
#ifndef DAYU_FACTS_FACTS_H
#define DAYU_FACTS_FACTS_H

#include "facts/settings.h"
#include "lineage/lineage.h"

typedef struct {
    const Workflow *workflow;
    const Lineage *lineage;
    const Settings *settings;
    GHashTable *known; /* by Fact */
} Facts;

/* The lineage and the settings must outlive the result. */
Facts *facts_new(const Lineage *lineage, const Settings *settings);
void facts_free(Facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, facts_free)

/* A kind of fact. It is a constant, and its address tells it from the others. */
typedef struct {
    void *(*work_out)(const Facts *facts);
    GDestroyNotify release;
} Fact;

/* Lives as long as the facts. */
const void *facts_get(const Facts *facts, const Fact *fact);

static inline double facts_threshold(const Facts *facts, ThresholdId id)
{
    return facts->settings->thresholds[id];
}

#endif
