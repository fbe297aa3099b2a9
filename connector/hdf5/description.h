/* A dataset's type and storage, in the words of its row. */
#ifndef DAYU_HDF5_DESCRIPTION_H
#define DAYU_HDF5_DESCRIPTION_H

#include "internals.h"

#include "trace/selection.h"

/* Longer texts are cut, and end in "...". */
#define DESCRIPTION_MAX_TEXT 8192

struct description_text {
    size_t length;
    char text[DESCRIPTION_MAX_TEXT];
};

struct type_description {
    size_t size;
    size_t fixed_size; /* without the variable-length parts */
    bool variable;
    int32_t code;
    struct description_text name;
};

struct storage_description {
    enum trace_layout layout;
    int chunk_rank;
    int64_t chunk[TRACE_MAX_RANK];
    int deflate_level;
    struct description_text filters;
};

/* In the form of a row's `memory_type`; 0 unless it is a number or a record. */
int32_t describe_type_code(struct hdf5_type type);

void describe_type(const struct hdf5 *hdf5, hid_t type, struct type_description *description);
void describe_storage(const struct hdf5 *hdf5, hid_t creation_list,
                      struct storage_description *description);

#endif
