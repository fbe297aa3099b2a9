/* Which bytes of an element in memory are its content: not padding, and not pointers but what they
 * point to. */
#ifndef DAYU_TRACE_ELEMENT_H
#define DAYU_TRACE_ELEMENT_H

#include <H5Ipublic.h>
#include <H5Tpublic.h>
#include <stdbool.h>
#include <stdint.h>

/* The connector links no HDF5, so each side says where these are. */
struct type_calls {
    H5T_class_t (*get_class)(hid_t type);
    size_t (*get_size)(hid_t type);
    size_t (*get_precision)(hid_t type);
    H5T_order_t (*get_order)(hid_t type);
    H5T_sign_t (*get_sign)(hid_t type);
    size_t (*get_ebias)(hid_t type);
    htri_t (*is_variable_str)(hid_t type);
    htri_t (*equal)(hid_t a, hid_t b);
    hid_t (*get_super)(hid_t type);
    int (*get_nmembers)(hid_t type);
    hid_t (*get_member_type)(hid_t type, unsigned index);
    size_t (*get_member_offset)(hid_t type, unsigned index);
    char *(*get_member_name)(hid_t type, unsigned index);
    herr_t (*free_memory)(void *memory);
    herr_t (*close)(hid_t type);
};

struct element {
    size_t size;  /* in memory */
    size_t width; /* packed, with a hash of 8 bytes for each variable-length payload */
    bool big_endian;
    bool variable;
    struct element_part *parts; /* NULL: it is all content, and needs no packing */
    size_t part_count, capacity;
};

/* Describes `memory`. Fails for references, and unless it holds exactly the values of `stored`:
 * after any other conversion, equal bytes in memory say nothing of the files. */
bool element_describe(struct element *element, const struct type_calls *calls, hid_t memory,
                      hid_t stored);
void element_release(struct element *element);

/* Writes `count` times `width` bytes. */
void element_pack(const struct element *element, const void *values, size_t count, void *packed);

#endif
