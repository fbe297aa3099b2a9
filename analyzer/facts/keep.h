/* Which datasets --keep declares to be results. */
#ifndef DAYU_FACTS_KEEP_H
#define DAYU_FACTS_KEEP_H

#include "facts/facts.h"

/* What the FILE_GLOB[:DATASET_GLOB] patterns match, and all that it reaches by virtual mappings and
 * external links. */
typedef struct {
    GHashTable *datasets;
    GPtrArray *unmatched; /* the patterns that match nothing */
    bool any_matched;
} Kept;

const Kept *facts_kept(const Facts *facts);

static inline bool facts_is_kept(const Facts *facts, const Dataset *dataset)
{
    return g_hash_table_contains(facts_kept(facts)->datasets, dataset);
}

static inline bool facts_results_declared(const Facts *facts)
{
    return facts_kept(facts)->any_matched;
}

bool keep_dataset_matches(const char *glob, const char *name);

/* Keeps what the globs name on disk now, and all that it refers to. `dataset_glob` may be NULL.
 * Returns whether that led to anything traced. */
typedef struct Disk Disk;
Disk *disk_new(const Workflow *workflow, GHashTable *kept);
bool disk_keep(Disk *disk, const char *file_glob, const char *dataset_glob);
void disk_keep_sources(Disk *disk, const GPtrArray *datasets);
void disk_free(Disk *disk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Disk, disk_free)

#endif
