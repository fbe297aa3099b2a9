/* How a file, a dataset or a stage of one run is known again in another, which may have used other
 * folders and other numbers in its names. */
#ifndef DAYU_REPORT_COUNTERPARTS_H
#define DAYU_REPORT_COUNTERPARTS_H

#include "model/workflow.h"

/* From the surest. */
typedef enum { BY_RELATIVE_PATH, BY_NAME, BY_NAME_WITHOUT_NUMBERS, WAYS } Way;

/* The keys of all that a run has. */
typedef struct Inventory Inventory;
Inventory *inventory_new(const Workflow *workflow);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

/* `dataset` may be NULL. The caller frees it. */
char *counterpart_key(const Workflow *workflow, const File *file, const Dataset *dataset, Way way);

/* These are asked about what belongs to another run, `workflow`. */
Way inventory_surest_way(const Inventory *inventory, const Workflow *workflow, const File *file);
bool inventory_has(const Inventory *inventory, const Workflow *workflow, const File *file,
                   const Dataset *dataset);
bool inventory_has_stage(const Inventory *inventory, const char *name);

#endif
