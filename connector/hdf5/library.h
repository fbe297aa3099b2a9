/* A copy of libhdf5 in this process. The plugin links to none, and calls the one that loaded it.
 * Python's wheels bring several, so every layer keeps its state for each. That state needs no lock:
 * HDF5 runs one call at a time. */
#ifndef DAYU_HDF5_LIBRARY_H
#define DAYU_HDF5_LIBRARY_H

#include <hdf5.h>
#include <stdbool.h>
#include <stdint.h>

#define HDF5_MAX_COPIES 16

/* H5F_ACC_*, whose macros call the library. */
enum { HDF5_READ_WRITE = 0x01, HDF5_TRUNCATE = 0x02, HDF5_EXCLUSIVE = 0x04, HDF5_CREATE = 0x10 };

struct hdf5_location;

/* The private functions of the releases that were tested; see docs/hdf5-internals.md. */
struct hdf5_internals {
    haddr_t (*H5CX_get_tag)(void);
    bool (*H5CX_is_def_dxpl)(void);
    H5FD_class_t *(*H5FD_get_class)(hid_t access_list);
    herr_t (*H5F_get_fileno)(const void *file, unsigned long *number);
    herr_t (*H5G_loc_real)(void *object, H5I_type_t type, struct hdf5_location *location);
    herr_t (*H5I_iterate)(H5I_type_t type, int (*visit)(void *, hid_t, void *), void *data,
                          bool application_only);
    void *(*H5I_object)(hid_t id);
    char *(*H5RS_get_str)(const void *string);
    herr_t (*H5S_get_select_bounds)(const void *space, hsize_t *first, hsize_t *last);
    hsize_t (*H5S_get_select_npoints)(const void *space);
    H5S_sel_type (*H5S_get_select_type)(const void *space);
    int (*H5S_get_simple_extent_dims)(const void *space, hsize_t *lengths, hsize_t *limits);
    int (*H5S_get_simple_extent_ndims)(const void *space);
    H5T_class_t (*H5T_get_class)(const void *type, htri_t internal);
    H5T_order_t (*H5T_get_order)(const void *type);
    H5T_sign_t (*H5T_get_sign)(const void *type);
    size_t (*H5T_get_size)(const void *type);

    /* Serial builds lack these. The last two are public. */
    herr_t (*H5CX_get_io_xfer_mode)(int *mode);
    herr_t (*H5CX_get_mpio_coll_opt)(int *option);
    herr_t (*H5CX_get_mpio_global_no_coll_cause)(uint32_t *causes);
    herr_t (*H5CX_get_no_selection_io_cause)(uint32_t *causes);
    herr_t (*H5Pget_all_coll_metadata_ops)(hid_t access_list, bool *collective);
    herr_t (*H5Pget_coll_metadata_write)(hid_t access_list, bool *collective);
};

struct hdf5 {
    int index; /* below HDF5_MAX_COPIES */
    uintptr_t begin, end;
    void *handle;
    unsigned major, minor, release;
    bool incomplete; /* lacks a function of functions.h */
    bool has_internals;
    struct hdf5_internals internals;

    /* Each clears the error stack, and fires the program's handler if it fails: call none after
     * a failure or while closing. */
#define HDF5_FUNCTION(name) __typeof__(name) *name;
#include "functions.h"
#undef HDF5_FUNCTION
};

/* The copy whose code holds `address`, bound on first sight. NULL if it exports no functions. */
const struct hdf5 *hdf5_bind(const void *address);

/* A function of this very copy, or NULL. */
void *hdf5_function(const struct hdf5 *hdf5, const char *name);

/* The index of the bound copy whose code holds `address`. HDF5 gives its callbacks no context, so
 * they pass their return address. */
int hdf5_index(const void *address);

#define HDF5_CALLER() hdf5_index(__builtin_return_address(0))

#endif
