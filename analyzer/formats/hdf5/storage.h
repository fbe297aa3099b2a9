/* The blocks of one open dataset. */
#ifndef DAYU_FORMATS_HDF5_STORAGE_H
#define DAYU_FORMATS_HDF5_STORAGE_H

#include "formats/blocks.h"
#include "formats/hdf5/library.h"

typedef struct {
    void (*take)(const Block *block, void *context);
    void *context;
    int depth; /* of the virtual datasets that led here */
} BlockSink;

/* Both return the obstacles that they met in the layout. `path` is the dataset's file. */
unsigned storage_list(hid_t dataset, const char *path, const BlockSink *sink);
unsigned virtual_storage_list(hid_t dataset, const char *path, const BlockSink *sink);

/* Those of every dataset; see blocks_visit(). */
bool storage_visit_file(const char *path, const BlockVisitor *visitor, GError **error);

enum trace_layout storage_layout(hid_t creation);

/* As in StoredDataset. The caller frees it. */
char *storage_type_name(hid_t type);

#endif
