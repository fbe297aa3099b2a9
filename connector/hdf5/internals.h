/* All that depends on HDF5's version or on its private parts. docs/hdf5-internals.md lists it. */
#ifndef DAYU_HDF5_INTERNALS_H
#define DAYU_HDF5_INTERNALS_H

#include "library.h"

/* Sets has_internals if this is a tested release, has them all, and the user allows them. */
void hdf5_bind_internals(struct hdf5 *hdf5);

/* Whether the VOL class of this copy has the layout that the connector was compiled for. */
bool hdf5_speaks_our_vol(const struct hdf5 *hdf5, const H5VL_class_t *native);

/* Registers the pass-through connector that HDF5 has built in, if `value` is its number and this
 * release does not do so itself. Returns whether it is its number. */
bool hdf5_wake_pass_through(const struct hdf5 *hdf5, int value);

/* Where the chunk lies that a dataset's native optional call moves; NULL if it moves none. Ask
 * before the call, and hdf5_chunk_moved after it. */
struct hdf5_chunk_call {
    const hsize_t *offset;
    const size_t *needed;
    size_t room;
    bool writes;
};
bool hdf5_chunk_call(const struct hdf5 *hdf5, const H5VL_optional_args_t *arguments,
                     struct hdf5_chunk_call *call);
bool hdf5_chunk_moved(const struct hdf5_chunk_call *call);

int64_t hdf5_token_number(const H5O_token_t *token);

/* These two are asked for each dataset, and skip the cost of public calls where they can. */

/* Returns the dataspace's rank, or -1. */
int hdf5_extent(const struct hdf5 *hdf5, hid_t id, int64_t lengths[H5S_MAX_RANK]);

#define HDF5_COMPLEX 11 /* H5T_COMPLEX, since 2.0 */

struct hdf5_type {
    hid_t id;
    int class; /* H5T_class_t */
    size_t size;
    bool is_unsigned, big_endian;
};
struct hdf5_type hdf5_type(const struct hdf5 *hdf5, hid_t id);

/* Variable-length values lie in global heaps, which reach a driver as raw data. */
bool hdf5_is_heap(const void *data, int64_t size);
uint64_t hdf5_heap_address(const void *blob_id);

/* The rest needs has_internals. */

struct hdf5_identity {
    void *file; /* as the native connector's file callbacks take it */
    unsigned long file_number;
    int64_t token;
    const char *path; /* NULL if HDF5 has none at hand; lasts until the next HDF5 call */
};

/* Identifies an object of the native connector without touching the metadata cache. A file stands
 * for its root group, and an attribute for its owner. */
bool hdf5_identify(const struct hdf5 *hdf5, void *object, H5I_type_t type,
                   struct hdf5_identity *identity);

/* The dataspace that H5Pset_dataset_io_hyperslab_selection put into a transfer list, for the
 * private H5S functions; NULL if there is none. */
const void *hdf5_listed_space(const struct hdf5 *hdf5, hid_t transfer_list);

/* Inside a driver's callback: the token of the object that HDF5 is working on, or 0. */
int64_t hdf5_current_owner(const struct hdf5 *hdf5);

/* Inside the MPI-IO driver's callback: whether a file view stands in for address and size. */
bool hdf5_uses_file_view(const struct hdf5 *hdf5);

/* There too, under a view: whether all ranks make this request together. */
bool hdf5_moves_collectively(const struct hdf5 *hdf5);

/* Whether the call in progress has the default transfer list. */
bool hdf5_has_default_list(const struct hdf5 *hdf5);

/* After a read or write of an MPI-IO file: TRACE_TRANSFER_ASKED and the causes of a fall-back.
 * Asking before the call would fix the answer. */
int32_t hdf5_transfer_outcome(const struct hdf5 *hdf5);

/* The enum trace_mpi bits that a file's access list asks for. */
int32_t hdf5_collective_metadata(const struct hdf5 *hdf5, hid_t access_list);

/* Visits HDF5's own, writable copy of each registered driver's class. */
void hdf5_each_driver(const struct hdf5 *hdf5, int (*visit)(void *class, hid_t id, void *data),
                      void *data);
const H5FD_class_t *hdf5_driver_of(const struct hdf5 *hdf5, hid_t access_list);

#endif
