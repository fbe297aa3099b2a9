/* Files that libraries, compilers and shells keep for themselves. They are not the user's data. */
#ifndef DAYU_MODEL_HOUSEKEEPING_H
#define DAYU_MODEL_HOUSEKEEPING_H

#include "model/workflow.h"

/* A plain file that its owner makes again if it is missing, so that nothing depends on it. */
bool file_is_cache(const File *file);

/* A cache, a log, a library's temporary file, or what a compiler makes. Others may read such a
 * file, but it is neither waste nor a result. */
bool file_is_housekeeping(const File *file);

/* PyTables, and so pandas, keeps a table's indexes in hidden groups, which only queries read. */
bool dataset_is_table_index(const Dataset *dataset);

/* That, a dataset of a housekeeping file, or the schema that NWB keeps in each file. */
bool dataset_is_housekeeping(const Dataset *dataset);

#endif
