/* Finds the outputs that hold their step's inputs unchanged. */
#ifndef DAYU_INSPECT_COPIES_H
#define DAYU_INSPECT_COPIES_H

#include "model/workflow.h"

typedef struct {
    int64_t min_bytes; /* a step that writes less in all is passed over */
    int64_t budget;    /* bytes of output to compare in full; samples stand for the rest */
    const File *only;  /* NULL: look at the outputs in every file */
} CopySearch;

/* Fills workflow->copies, and each copy's Version.copy. */
void copies_find(Workflow *workflow, const CopySearch *options);

#endif
