/* Who read whose values. */
#ifndef DAYU_LINEAGE_LINEAGE_H
#define DAYU_LINEAGE_LINEAGE_H

#include "lineage/version.h"

/* A step's part in the flow of data. A list is NULL while it is empty. */
typedef struct {
    GPtrArray *phases;           /* one, unless it and other steps feed each other */
    GPtrArray *versions;         /* that it wrote, by time */
    GPtrArray *uses;             /* of versions that it did not write, by time */
    GPtrArray *inputs, *outputs; /* Dependency */
} StepFlow;

typedef struct {
    const Workflow *workflow;
    GPtrArray *phases, *versions, *dependencies; /* of attributes too */
    StepFlow *of_step;                           /* see step_flow() */
    GPtrArray **of_dataset;                      /* see dataset_versions() */
} Lineage;

Lineage *lineage_find(const Workflow *workflow);
void lineage_free(Lineage *lineage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lineage, lineage_free)

static inline const StepFlow *step_flow(const Lineage *lineage, const Step *step)
{
    return &lineage->of_step[step->index];
}

/* Attribute sets are numbered apart from the other datasets. */
static inline guint lineage_place(const Lineage *lineage, const Dataset *dataset)
{
    return dataset->index +
           (dataset->kind == DATASET_ATTRIBUTES ? lineage->workflow->datasets->len : 0);
}

/* By time; NULL if there are none. */
static inline const GPtrArray *dataset_versions(const Lineage *lineage, const Dataset *dataset)
{
    return lineage->of_dataset[lineage_place(lineage, dataset)];
}

#endif
