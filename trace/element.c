#include "trace/element.h"

#include "trace/fingerprint.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define MAX_PARTS 65536
#define MAX_SHORT_PART 32
#define BATCH_BYTES 8192 /* packed a part at a time, so they must stay in the first cache */

enum part_kind { PART_BYTES, PART_STRING, PART_SEQUENCE };

/* The `inner` parts after a sequence describe its items, which are `size` bytes apart. */
struct element_part {
    enum part_kind kind;
    size_t offset, size, inner;
};

struct description {
    struct element *element;
    const struct type_calls *calls;
    size_t sealed; /* parts before this one belong to another level, and do not grow */
};

static bool describe(struct description *description, hid_t memory, hid_t stored, size_t offset);

static bool add_part(struct description *description, struct element_part part)
{
    struct element *element = description->element;
    if (part.kind == PART_BYTES && element->part_count > description->sealed) {
        struct element_part *last = &element->parts[element->part_count - 1];
        if (last->kind == PART_BYTES && last->offset + last->size == part.offset) {
            last->size += part.size;
            return true;
        }
    }
    if (element->part_count == element->capacity) {
        size_t capacity = element->capacity ? 2 * element->capacity : 4;
        void *parts = capacity > MAX_PARTS ? NULL : realloc(element->parts, capacity * sizeof part);
        if (!parts)
            return false;
        element->parts = parts;
        element->capacity = capacity;
    }
    element->parts[element->part_count++] = part;
    return true;
}

static bool same_numbers(const struct type_calls *calls, hid_t a, hid_t b, H5T_class_t class)
{
    if (calls->get_size(a) != calls->get_size(b) ||
        calls->get_precision(a) != calls->get_precision(b))
        return false;
    return class == H5T_INTEGER ? calls->get_sign(a) == calls->get_sign(b)
                                : calls->get_ebias(a) == calls->get_ebias(b);
}

static bool describe_atom(struct description *description, hid_t memory, hid_t stored,
                          size_t offset, H5T_class_t class)
{
    const struct type_calls *calls = description->calls;
    bool number = class == H5T_INTEGER || class == H5T_FLOAT;
    if (calls->equal(memory, stored) <= 0 &&
        !(number && same_numbers(calls, memory, stored, class)))
        return false;
    size_t size = calls->get_size(memory);
    bool big_endian = size > 1 && calls->get_order(memory) == H5T_ORDER_BE;
    description->element->big_endian |= big_endian;
    /* x86's long double leaves 6 of its 16 bytes undefined. */
    if (class == H5T_FLOAT && !big_endian && calls->get_precision(memory) == 80)
        size = 10;
    return add_part(description, (struct element_part){PART_BYTES, offset, size, 0});
}

static bool same_member_name(const struct type_calls *calls, hid_t a, hid_t b, unsigned index)
{
    char *one = calls->get_member_name(a, index), *other = calls->get_member_name(b, index);
    bool same = one && other && strcmp(one, other) == 0;
    calls->free_memory(one);
    calls->free_memory(other);
    return same;
}

static bool describe_members(struct description *description, hid_t memory, hid_t stored,
                             size_t offset)
{
    const struct type_calls *calls = description->calls;
    int count = calls->get_nmembers(memory);
    bool good = count > 0 && count == calls->get_nmembers(stored);
    for (unsigned index = 0; good && index < (unsigned)count; index++) {
        hid_t one = calls->get_member_type(memory, index);
        hid_t other = calls->get_member_type(stored, index);
        good = same_member_name(calls, memory, stored, index) &&
               describe(description, one, other, offset + calls->get_member_offset(memory, index));
        calls->close(one);
        calls->close(other);
    }
    return good;
}

static bool describe_sequence(struct description *description, hid_t item, hid_t stored_item,
                              size_t offset)
{
    struct element *element = description->element;
    size_t place = element->part_count, size = description->calls->get_size(item);
    element->variable = true;
    if (!add_part(description, (struct element_part){PART_SEQUENCE, offset, size, 0}) ||
        !describe(description, item, stored_item, 0))
        return false;
    element->parts[place].inner = element->part_count - place - 1;
    description->sealed = element->part_count;
    return true;
}

static bool describe_array(struct description *description, hid_t item, hid_t stored_item,
                           size_t offset, size_t size)
{
    struct element *element = description->element;
    size_t first = element->part_count, item_size = description->calls->get_size(item);
    description->sealed = first;
    if (item_size == 0 || !describe(description, item, stored_item, offset))
        return false;
    struct element_part *part = &element->parts[first];
    if (element->part_count == first + 1 && part->kind == PART_BYTES && part->size == item_size) {
        part->size = size;
        return true;
    }
    for (size_t at = item_size; at < size; at += item_size)
        if (!describe(description, item, stored_item, offset + at))
            return false;
    return true;
}

static bool describe(struct description *description, hid_t memory, hid_t stored, size_t offset)
{
    const struct type_calls *calls = description->calls;
    H5T_class_t class = calls->get_class(memory);
    H5T_class_t stored_class = calls->get_class(stored);
    /* h5py moves enumerations as their integers. */
    if (class == H5T_INTEGER && stored_class == H5T_ENUM) {
        hid_t base = calls->get_super(stored);
        bool good = describe(description, memory, base, offset);
        calls->close(base);
        return good;
    }
    if (class != stored_class || class == H5T_REFERENCE || class == H5T_NO_CLASS)
        return false;
    if (class == H5T_COMPOUND)
        return describe_members(description, memory, stored, offset);
    if (class == H5T_STRING && calls->is_variable_str(memory) > 0) {
        description->element->variable = true;
        return calls->is_variable_str(stored) > 0 &&
               add_part(description, (struct element_part){PART_STRING, offset, 0, 0});
    }
    if (class != H5T_VLEN && class != H5T_ARRAY)
        return describe_atom(description, memory, stored, offset, class);

    hid_t item = calls->get_super(memory), stored_item = calls->get_super(stored);
    bool good = class == H5T_VLEN ? describe_sequence(description, item, stored_item, offset)
                                  : describe_array(description, item, stored_item, offset,
                                                   calls->get_size(memory));
    calls->close(item);
    calls->close(stored_item);
    return good;
}

bool element_describe(struct element *element, const struct type_calls *calls, hid_t memory,
                      hid_t stored)
{
    *element = (struct element){.size = calls->get_size(memory)};
    bool good = describe(&(struct description){element, calls, 0}, memory, stored, 0);
    for (size_t index = 0; good && index < element->part_count; index++) {
        const struct element_part *part = &element->parts[index];
        element->width += part->kind == PART_BYTES ? part->size : sizeof(uint64_t);
        index += part->inner;
    }
    good = good && element->width > 0 && element->width <= FINGERPRINT_MAX_WIDTH;
    if (!good ||
        (element->part_count == 1 && !element->variable && element->width == element->size))
        element_release(element);
    return good;
}

void element_release(struct element *element)
{
    free(element->parts);
    element->parts = NULL;
    element->part_count = element->capacity = 0;
}

static uint64_t hash_part(const struct element_part *part, const uint8_t *value, uint64_t seed)
{
    if (part->kind == PART_BYTES)
        return XXH3_64bits_withSeed(value + part->offset, part->size, seed);
    if (part->kind == PART_STRING) {
        const char *text;
        memcpy((void *)&text, value + part->offset, sizeof text);
        /* Readers hand out an unwritten string as an empty one. */
        return XXH3_64bits_withSeed(text ? text : "", text ? strlen(text) : 0, seed);
    }
    hvl_t sequence;
    memcpy(&sequence, value + part->offset, sizeof sequence);
    size_t count = sequence.p ? sequence.len : 0;
    if (count == 0)
        return XXH3_64bits_withSeed("", 0, seed);
    if (part->inner == 1 && part[1].kind == PART_BYTES && part[1].size == part->size)
        return XXH3_64bits_withSeed(sequence.p, count * part->size, seed);
    for (size_t item = 0; item < count; item++)
        for (size_t index = 1; index <= part->inner; index += 1 + part[index].inner)
            seed = hash_part(&part[index], (const uint8_t *)sequence.p + item * part->size, seed);
    return seed;
}

/* Inlined for each common size, so that a copy is one move. */
__attribute__((always_inline)) static inline void copy_column(const struct element *element,
                                                              const uint8_t *values, size_t count,
                                                              size_t size, uint8_t *out)
{
    const size_t from_step = element->size, to_step = element->width;
    for (size_t index = 0; index < count; index++)
        memcpy(out + index * to_step, values + index * from_step, size);
}

/* Copies the same `size` bytes of each value. */
static void pack_bytes(const struct element *element, const uint8_t *values, size_t count,
                       size_t size, uint8_t *out)
{
    if (size > MAX_SHORT_PART) {
        copy_column(element, values, count, size, out);
        return;
    }
    for (size_t done = 0, piece = 16; done < size; done += piece) {
        while (piece > size - done)
            piece /= 2;
        if (piece == 16)
            copy_column(element, values + done, count, 16, out + done);
        else if (piece == 8)
            copy_column(element, values + done, count, 8, out + done);
        else if (piece == 4)
            copy_column(element, values + done, count, 4, out + done);
        else if (piece == 2)
            copy_column(element, values + done, count, 2, out + done);
        else
            copy_column(element, values + done, count, 1, out + done);
    }
}

static void pack_batch(const struct element *element, const uint8_t *values, size_t count,
                       uint8_t *out)
{
    for (size_t index = 0; index < element->part_count; index++) {
        const struct element_part *part = &element->parts[index];
        if (part->kind == PART_BYTES) {
            pack_bytes(element, values + part->offset, count, part->size, out);
            out += part->size;
            continue;
        }
        for (size_t number = 0; number < count; number++) {
            uint64_t hash = hash_part(part, values + number * element->size, 0);
            memcpy(out + number * element->width, &hash, sizeof hash);
        }
        out += sizeof(uint64_t);
        index += part->inner;
    }
}

void element_pack(const struct element *element, const void *values, size_t count, void *packed)
{
    if (!element->parts) {
        memcpy(packed, values, count * element->size);
        return;
    }
    size_t batch = BATCH_BYTES / element->size + 1;
    for (size_t done = 0; done < count; done += batch)
        pack_batch(element, (const uint8_t *)values + done * element->size,
                   count - done < batch ? count - done : batch,
                   (uint8_t *)packed + done * element->width);
}
