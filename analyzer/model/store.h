/* The workflow's strings and indexes. Private to model/. */
#ifndef DAYU_MODEL_STORE_H
#define DAYU_MODEL_STORE_H

#include "model/workflow.h"

typedef struct {
    void *thing;
    GDestroyNotify release;
} Owned;

struct WorkflowStore {
    GStringChunk *strings;
    GArray *owned;
    GHashTable *histories;      /* of paths and of dataset names */
    GHashTable *tokens;         /* the latest Dataset, by its file and token */
    GHashTable *former_holders; /* likewise, a list of those before it, by time */
    GHashTable *accesses;       /* Access, by its step and dataset, where that has many */
};

void store_init_indexes(struct WorkflowStore *store);
void store_free_indexes(struct WorkflowStore *store);

#endif
