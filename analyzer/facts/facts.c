#include "facts/facts.h"

Facts *facts_new(const Lineage *lineage, const Settings *settings)
{
    Facts *facts = g_new(Facts, 1);
    *facts = (Facts){lineage->workflow, lineage, settings, g_hash_table_new(NULL, NULL)};
    return facts;
}

void facts_free(Facts *facts)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, facts->known);
    for (void *fact, *value; g_hash_table_iter_next(&each, &fact, &value);)
        ((const Fact *)fact)->release(value);
    g_hash_table_unref(facts->known);
    g_free(facts);
}

const void *facts_get(const Facts *facts, const Fact *fact)
{
    void *value = g_hash_table_lookup(facts->known, fact);
    if (!value) {
        value = fact->work_out(facts);
        g_hash_table_insert(facts->known, (void *)fact, value);
    }
    return value;
}
