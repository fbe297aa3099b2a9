/* A file format: what it is like, and how its files are read. formats/ defines each one. Everything
 * else asks for the property that it needs, and never which format a file has. */
#ifndef DAYU_MODEL_FORMAT_H
#define DAYU_MODEL_FORMAT_H

#include "model/entities.h"

typedef struct BlockVisitor BlockVisitor; /* formats/blocks.h */
typedef struct Values Values;             /* formats/values.h */

typedef struct {
    const char *name;
    bool has_datasets; /* else a file is one dataset of the kind DATASET_BYTES */
    bool is_store;     /* a folder, with a file for each chunk */
    bool has_links;    /* and virtual datasets, either of which may lead to other files */
    /* The HDF5 library reads it: one thread at a time, through a chunk cache, with metadata and
     * heaps all over the file. */
    bool uses_libhdf5;
    /* Its library moves whole blocks of the file, with parts of datasets that nobody asked for. */
    bool moves_blocks;
    /* Its library reads so many bytes of metadata whose length it does not know yet; 0: never. */
    int64_t lookahead;

    /* The bit of enum trace_mode by which the plain-file tracer says that it saw the signature. */
    unsigned signature_mode;

    /* Whether an open file has the format's signature. NULL: a file cannot tell. */
    bool (*recognise)(int descriptor);
    /* Visits each dataset of a file once, with the blocks of bytes that hold its elements. May be
     * NULL likewise. */
    bool (*list)(const char *path, const BlockVisitor *visitor, GError **error);
    /* The same from the text that the tracer kept of a file of `size`. NULL: it keeps none. */
    bool (*list_kept)(const char *text, int64_t size, const BlockVisitor *visitor, GError **error);
    /* See attributes_are_inherited(). May be NULL. */
    bool (*inherits_attributes)(const char *copy, const char *source);
    /* The error completes a sentence about the dataset: "could not be opened". */
    Values *(*open_values)(const Dataset *dataset, GError **error);
} Format;

#endif
