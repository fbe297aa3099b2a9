/* One dataset's versions and uses, as its reads and writes are replayed in order. */
#ifndef DAYU_LINEAGE_HISTORY_H
#define DAYU_LINEAGE_HISTORY_H

#include "lineage/version.h"

/* Some reads, or some writes, of one step. */
typedef struct {
    Step *step;
    Region *region;
    Time first, last;
    double seconds;
} RegionAccess;

typedef struct History History;

/* A step's version takes in its further writes until it overwrites what another step has read. That
 * is too coarse for steps that feed each other: with `cycles` (see cycles.h), a use within the
 * producer's cycle seals the version at once. */
History *history_new(Dataset *dataset, const guint *cycles);

/* `ambiguous`: the read raced with a write. Returns the number of shares that it met. */
guint history_read(History *history, const RegionAccess *read, bool ambiguous);

/* What was there stays a candidate under a write that is not exact, and within `contested`, where
 * the write raced with an earlier one. Returns the version that takes the write, or NULL for an
 * empty one. The caller sets that version's region. */
Version *history_write(History *history, const RegionAccess *write, Region *contested);

/* The elements go back to the fill value. */
void history_drop(History *history, const RegionAccess *cut);

/* Frees the history and returns its versions, or NULL; version_free() frees each. Their phases,
 * numbers and bytes are not set. */
GPtrArray *history_finish(History *history);

void version_free(Version *version);

/* Whether it was written to after another step used it. */
bool version_grew_after_use(const Version *version);

/* Once phases are set: joins versions that a cycle split, but that lie in one phase after all. */
void versions_rejoin(GPtrArray **versions);

#endif
