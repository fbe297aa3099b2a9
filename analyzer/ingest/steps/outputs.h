/* Who last had a file open for writing, among all programs, as far as its inode tells. */
#ifndef DAYU_INGEST_STEPS_OUTPUTS_H
#define DAYU_INGEST_STEPS_OUTPUTS_H

#include "model/workflow.h"

typedef GHashTable Outputs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outputs, g_hash_table_unref)

Outputs *outputs_list(const Workflow *workflow);

/* The last opening for writing of the reader's inode that was closed before it; or NULL. */
const Opening *outputs_before(const Outputs *outputs, const Opening *reader);

#endif
