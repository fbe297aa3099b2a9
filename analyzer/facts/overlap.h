/* How much goes on at once. */
#ifndef DAYU_FACTS_OVERLAP_H
#define DAYU_FACTS_OVERLAP_H

#include "model/workflow.h"

typedef struct {
    Time began, ended;
    int64_t weight; /* 1 to count them; or the bytes that it holds */
} Stretch;

/* The most weight at any one moment. One that ends as another begins does not overlap it. */
int64_t stretches_most_at_once(const GArray *stretches);

/* How long at least one of them lasts. It sorts them. */
Time stretches_covered(GArray *stretches);

#endif
