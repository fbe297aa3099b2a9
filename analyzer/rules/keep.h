/* Which datasets --keep declares to be results. */
#ifndef DAYU_RULES_KEEP_H
#define DAYU_RULES_KEEP_H

#include "model/workflow.h"

/* Sets Dataset.kept on what the NULL-ended FILE_GLOB[:DATASET_GLOB] patterns match, and on all that
 * it reaches by virtual mappings and external links. Warns of a pattern that matches nothing, and
 * returns whether any matched. */
bool keep_mark(Workflow *workflow, char *const *patterns);

#endif
