#include "internals.h"

#include "trace/hot.h"
#include "trace/rows.h"

#include <endian.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* H5G_loc_t, and the first members of H5O_loc_t and H5G_name_t. */
struct hdf5_location {
    const struct {
        void *file;
        haddr_t address;
    } * header;
    const struct {
        void *full_path;
    } * name;
};

/* Tags up to this stand for the superblock, free space, global heaps and copies in progress. */
#define LAST_RESERVED_TAG 6
#define SMALLEST_HEAP 4096
#define COLLECTIVE_TRANSFER 1
#define COLLECTIVE_IO 0
#define ASKED_INDEPENDENT 0x01 /* the first of the causes */
#define PASS_THROUGH_VALUE 1

#define INTERNAL(name) #name, offsetof(struct hdf5_internals, name)

static const struct {
    const char *name;
    size_t offset;
    bool optional;
} internals[] = {
    {INTERNAL(H5CX_get_tag), false},
    {INTERNAL(H5FD_get_class), false},
    {INTERNAL(H5F_get_fileno), false},
    {INTERNAL(H5G_loc_real), false},
    {INTERNAL(H5I_iterate), false},
    {INTERNAL(H5I_object), false},
    {INTERNAL(H5RS_get_str), false},
    {INTERNAL(H5S_get_select_bounds), false},
    {INTERNAL(H5S_get_select_npoints), false},
    {INTERNAL(H5S_get_select_type), false},
    {INTERNAL(H5S_get_simple_extent_dims), false},
    {INTERNAL(H5S_get_simple_extent_ndims), false},
    {INTERNAL(H5T_get_class), false},
    {INTERNAL(H5T_get_order), false},
    {INTERNAL(H5T_get_sign), false},
    {INTERNAL(H5T_get_size), false},
    {INTERNAL(H5CX_is_def_dxpl), true},
    {INTERNAL(H5CX_get_io_xfer_mode), true},
    {INTERNAL(H5CX_get_mpio_coll_opt), true},
    {INTERNAL(H5CX_get_mpio_global_no_coll_cause), true},
    {INTERNAL(H5CX_get_no_selection_io_cause), true},
    {INTERNAL(H5Pget_all_coll_metadata_ops), true},
    {INTERNAL(H5Pget_coll_metadata_write), true},
};

static bool is_tested(const struct hdf5 *hdf5)
{
    return (hdf5->major == 1 && hdf5->minor == 14) || (hdf5->major == 2 && hdf5->minor <= 2);
}

void hdf5_bind_internals(struct hdf5 *hdf5)
{
    const char *allowed = getenv("DAYU_HDF5_INTERNALS");
    if (!is_tested(hdf5) || (allowed && strcmp(allowed, "0") == 0))
        return;
    for (size_t i = 0; i < sizeof internals / sizeof *internals; i++) {
        void *function = hdf5_function(hdf5, internals[i].name);
        if (!function && !internals[i].optional)
            return;
        memcpy((char *)&hdf5->internals + internals[i].offset, &function, sizeof function);
    }
    hdf5->has_internals = true;
}

bool hdf5_speaks_our_vol(const struct hdf5 *hdf5, const H5VL_class_t *native)
{
    return native->version == H5VL_VERSION && (hdf5->major > 1 || hdf5->minor >= 14);
}

bool hdf5_wake_pass_through(const struct hdf5 *hdf5, int value)
{
    if (value != PASS_THROUGH_VALUE)
        return false;
    hid_t (*wake)(void) = (hid_t(*)(void))hdf5_function(hdf5, "H5VL_pass_through_register");
    if (wake)
        wake();
    return true;
}

bool hdf5_chunk_call(const struct hdf5 *hdf5, const H5VL_optional_args_t *arguments,
                     struct hdf5_chunk_call *call)
{
    const struct {
        const hsize_t *offset; /* a write's arguments begin alike */
        uint32_t filters;
        void *buffer;
        size_t *size; /* since 2.0, where a short buffer makes the call a query */
    } *chunk = arguments->args;

    bool writes = arguments->op_type == H5VL_NATIVE_DATASET_CHUNK_WRITE;
    if (!writes && arguments->op_type != H5VL_NATIVE_DATASET_CHUNK_READ)
        return false;
    *call = (struct hdf5_chunk_call){.offset = chunk->offset, .writes = writes};
    if (!writes && hdf5->major >= 2 && chunk->size) {
        call->needed = chunk->size;
        call->room = *chunk->size;
    }
    return writes || chunk->buffer;
}

bool hdf5_chunk_moved(const struct hdf5_chunk_call *call)
{
    return !call->needed || *call->needed <= call->room;
}

int64_t hdf5_token_number(const H5O_token_t *token)
{
    /* The native connector stores the header's address, least significant byte first. */
    uint64_t number = 0;
    for (int i = 0; i < H5O_MAX_TOKEN_SIZE; i++)
        number ^= (uint64_t)token->__data[i] << (8 * (i % 8));
    return (int64_t)number;
}

int hdf5_extent(const struct hdf5 *hdf5, hid_t id, int64_t lengths[H5S_MAX_RANK])
{
    const void *space = hdf5->has_internals ? hdf5->internals.H5I_object(id) : NULL;
    if (space)
        return hdf5->internals.H5S_get_simple_extent_dims(space, (hsize_t *)lengths, NULL);
    return hdf5->H5Sget_simple_extent_dims(id, (hsize_t *)lengths, NULL);
}

struct hdf5_type hdf5_type(const struct hdf5 *hdf5, hid_t id)
{
    const struct hdf5_internals *inner = &hdf5->internals;
    const void *type = hdf5->has_internals ? inner->H5I_object(id) : NULL;
    struct hdf5_type facts = {
        .id = id,
        .class = type ? inner->H5T_get_class(type, false) : hdf5->H5Tget_class(id),
        .size = type ? inner->H5T_get_size(type) : hdf5->H5Tget_size(id),
    };
    if (facts.class == H5T_INTEGER)
        facts.is_unsigned =
            (type ? inner->H5T_get_sign(type) : hdf5->H5Tget_sign(id)) == H5T_SGN_NONE;
    if (facts.class == H5T_INTEGER || facts.class == H5T_FLOAT || facts.class == H5T_BITFIELD ||
        facts.class == HDF5_COMPLEX)
        facts.big_endian =
            (type ? inner->H5T_get_order(type) : hdf5->H5Tget_order(id)) == H5T_ORDER_BE;
    return facts;
}

HOT_CODE bool hdf5_is_heap(const void *data, int64_t size)
{
    static const char signature[] = {'G', 'C', 'O', 'L', 1, 0, 0, 0};
    return size >= SMALLEST_HEAP && memcmp(data, signature, sizeof signature) == 0;
}

uint64_t hdf5_heap_address(const void *blob_id)
{
    /* In the rare file with shorter addresses this takes in the index, and matches no heap. */
    uint64_t address;
    memcpy(&address, blob_id, sizeof address);
    return le64toh(address);
}

bool hdf5_identify(const struct hdf5 *hdf5, void *object, H5I_type_t type,
                   struct hdf5_identity *identity)
{
    struct hdf5_location location;
    if (hdf5->internals.H5G_loc_real(object, type, &location) < 0 || !location.header->file ||
        hdf5->internals.H5F_get_fileno(location.header->file, &identity->file_number) < 0)
        return false;
    void *path = location.name->full_path;
    identity->file = location.header->file;
    identity->token = (int64_t)location.header->address;
    identity->path = path ? hdf5->internals.H5RS_get_str(path) : NULL;
    return true;
}

const void *hdf5_listed_space(const struct hdf5 *hdf5, hid_t transfer_list)
{
    const void *space = NULL;
    hdf5->H5Pget(transfer_list, "dset_io_selection", &space);
    return space;
}

HOT_CODE int64_t hdf5_current_owner(const struct hdf5 *hdf5)
{
    haddr_t tag = hdf5->internals.H5CX_get_tag();
    return tag > LAST_RESERVED_TAG && tag != HADDR_UNDEF ? (int64_t)tag : 0;
}

HOT_CODE bool hdf5_has_default_list(const struct hdf5 *hdf5)
{
    return hdf5->internals.H5CX_is_def_dxpl && hdf5->internals.H5CX_is_def_dxpl();
}

HOT_CODE bool hdf5_uses_file_view(const struct hdf5 *hdf5)
{
    int mode = 0;
    return hdf5->internals.H5CX_get_io_xfer_mode &&
           hdf5->internals.H5CX_get_io_xfer_mode(&mode) >= 0 && mode == COLLECTIVE_TRANSFER;
}

HOT_CODE bool hdf5_moves_collectively(const struct hdf5 *hdf5)
{
    int option = COLLECTIVE_IO;
    if (hdf5->internals.H5CX_get_mpio_coll_opt)
        hdf5->internals.H5CX_get_mpio_coll_opt(&option);
    return option == COLLECTIVE_IO;
}

HOT_CODE int32_t hdf5_transfer_outcome(const struct hdf5 *hdf5)
{
    const struct hdf5_internals *inner = &hdf5->internals;
    if (hdf5_uses_file_view(hdf5))
        return TRACE_TRANSFER_ASKED;

    /* HDF5 keeps no causes for the default transfer list, which is independent. */
    uint32_t causes = 0, details = 0;
    if (inner->H5CX_get_mpio_global_no_coll_cause)
        inner->H5CX_get_mpio_global_no_coll_cause(&causes);
    if (!causes || (causes & ASKED_INDEPENDENT))
        return 0;
    if (inner->H5CX_get_no_selection_io_cause)
        inner->H5CX_get_no_selection_io_cause(&details);
    return TRACE_TRANSFER_ASKED | trace_transfer_of_causes(causes, details);
}

int32_t hdf5_collective_metadata(const struct hdf5 *hdf5, hid_t access_list)
{
    const struct hdf5_internals *inner = &hdf5->internals;
    bool reads = false, writes = false;
    if (inner->H5Pget_all_coll_metadata_ops && inner->H5Pget_coll_metadata_write) {
        inner->H5Pget_all_coll_metadata_ops(access_list, &reads);
        inner->H5Pget_coll_metadata_write(access_list, &writes);
    }
    return (reads ? TRACE_MPI_METADATA_READS : 0) | (writes ? TRACE_MPI_METADATA_WRITES : 0);
}

void hdf5_each_driver(const struct hdf5 *hdf5, int (*visit)(void *class, hid_t id, void *data),
                      void *data)
{
    hdf5->internals.H5I_iterate(H5I_VFL, visit, data, false);
}

const H5FD_class_t *hdf5_driver_of(const struct hdf5 *hdf5, hid_t access_list)
{
    return hdf5->internals.H5FD_get_class(access_list);
}
