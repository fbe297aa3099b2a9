/* Which datasets --keep declares to be results. */
#ifndef DAYU_RULES_KEEP_H
#define DAYU_RULES_KEEP_H

#include "model/workflow.h"

/* Sets Dataset.kept on what the NULL-ended FILE_GLOB[:DATASET_GLOB] patterns match, and on all that
 * it reaches by virtual mappings and external links. Warns of a pattern that matches nothing, and
 * returns whether any matched. */
bool keep_mark(Workflow *workflow, char *const *patterns);

bool keep_dataset_matches(const char *glob, const char *name);

/* Keeps what the globs name on disk now, and all that it refers to. `dataset_glob` may be NULL.
 * Returns whether that led to anything traced. */
typedef struct Disk Disk;
Disk *disk_new(Workflow *workflow);
bool disk_keep(Disk *disk, const char *file_glob, const char *dataset_glob);
void disk_keep_sources(Disk *disk, const GPtrArray *datasets);
void disk_free(Disk *disk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Disk, disk_free)

#endif
