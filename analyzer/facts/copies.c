#include "facts/copies.h"

static void *find_copies(const Facts *facts)
{
    double budget = facts_threshold(facts, COPY_COMPARE_BYTES);
    bool boundless = facts->settings->verify || budget >= (double)INT64_MAX;
    CopySearch search = {.min_bytes = (int64_t)facts_threshold(facts, COPY_MIN_BYTES),
                         .budget = boundless ? INT64_MAX : (int64_t)budget};
    return copies_find(facts->lineage, &search);
}

const Copies *facts_copies(const Facts *facts)
{
    static const Fact fact = {find_copies, (GDestroyNotify)copies_free};
    return facts_get(facts, &fact);
}
