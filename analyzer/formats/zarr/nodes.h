/* The groups and arrays that the recorded Zarr metadata tells of, by folder and time. */
#ifndef DAYU_FORMATS_ZARR_NODES_H
#define DAYU_FORMATS_ZARR_NODES_H

#include "formats/zarr/metadata.h"

/* A group or an array, from the making of its metadata file to that file's removal. */
typedef struct {
    const char *folder;
    ZarrKind kind;
    json_t *metadata; /* the last seen */
    bool coordinate;
    Step *creator, *ended_by;
    Time created, ended;
    const char *host;
    File *store; /* these two are the caller's */
    Dataset *dataset;
} ZarrNode;

typedef struct {
    GHashTable *by_folder;  /* lists of ZarrNode, by time */
    GHashTable *moved_from; /* the last node that left each folder by a rename */
    const char **paths;     /* by File.index: see zarr_nodes_path() */
} ZarrNodes;

ZarrNodes *zarr_nodes_new(Workflow *workflow);
void zarr_nodes_free(ZarrNodes *nodes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ZarrNodes, zarr_nodes_free)

/* The node at `folder` that something made at `time` belongs to, or NULL. */
ZarrNode *zarr_nodes_find(const ZarrNodes *nodes, const char *folder, Time time);

/* A file's place in its store. One that was replaced follows its successor, should the store have
 * been moved since. */
const char *zarr_nodes_path(const ZarrNodes *nodes, const File *file);

#endif
