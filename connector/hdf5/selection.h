/* A dataspace's selection, in the terms of trace/selection.h and with its offset applied. */
#ifndef DAYU_HDF5_SELECTION_H
#define DAYU_HDF5_SELECTION_H

#include "library.h"

#include "trace/selection.h"

enum selection_kind {
    SELECTION_UNKNOWN, /* also an unlimited one */
    SELECTION_EMPTY,
    SELECTION_SLAB,
    SELECTION_POINTS,
    SELECTION_BLOCKS
};

struct selection {
    enum selection_kind kind;
    int64_t elements;
    hid_t space;            /* lists the points or blocks */
    struct trace_slab slab; /* for points and blocks, their bounding box */
};

void selection_of_space(const struct hdf5 *hdf5, hid_t space, struct selection *selection);

/* For H5S_PLIST. Anything but a box is unknown. */
void selection_of_list(const struct hdf5 *hdf5, hid_t transfer_list, struct selection *selection);

/* `lengths` elements from `start`, or from the origin if that is NULL. */
void selection_of_box(int rank, const int64_t *start, const int64_t *lengths,
                      struct selection *selection);

/* Gives `emit` the selection's text, in as many pieces of whole slabs as TRACE_MAX_TEXT demands,
 * or NULL once if it is unknown. */
void selection_format(const struct hdf5 *hdf5, const struct selection *selection,
                      void (*emit)(const char *text, void *data), void *data);

#endif
