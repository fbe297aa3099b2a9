/* Versions and uses as history.h makes them, with what only it needs to know. */
#ifndef DAYU_LINEAGE_DRAFT_H
#define DAYU_LINEAGE_DRAFT_H

#include "lineage/version.h"

typedef struct Draft Draft;

/* What an element holds: one version or, where that is not known, any of a list. */
typedef struct Holder {
    Draft *draft; /* NULL: values that no traced step wrote */
    struct Holder *next;
    bool passed_over; /* and so were all after it */
} Holder;

struct Draft {
    Version version;
    Holder alone;
    RegionBuilder *written; /* for an input, and for versions that are being rejoined */
    int64_t live;           /* elements that it still holds; stays at INT64_MAX once there */
    bool sealed, grew_after_use, replaces_own;
};

typedef struct {
    Use use;
    RegionBuilder *read;
} DraftUse;

#endif
