#include "content.h"

#include "trace/element.h"

#include <stdlib.h>

#define SEQUENCES 64             /* asked of HDF5 at a time */
#define GATHER_BYTES (128 << 10) /* stays in the processor's cache */

/* A selection as stretches of consecutive elements, in the order in which HDF5 moves them. */
struct stretches {
    hid_t iterator; /* negative: there is one stretch */
    hsize_t starts[SEQUENCES];
    size_t lengths[SEQUENCES];
    size_t count, next;
    size_t start, left; /* of the current one */
};

struct reading {
    const struct hdf5 *hdf5;
    struct element element;
    const uint8_t *buffer;
    struct stretches memory;
    uint8_t *gathered;
    size_t capacity; /* of `gathered`, in elements */

    /* The box of the dataset in which the file's stretches count. */
    int rank;
    int64_t origin[TRACE_MAX_RANK], lengths[TRACE_MAX_RANK];

    struct fingerprint print;
    struct variety variety;
};

static bool open_stretches(const struct hdf5 *hdf5, struct stretches *stretches, hid_t space,
                           size_t elements)
{
    stretches->count = stretches->next = stretches->start = 0;
    stretches->left = space < 0 ? elements : 0;
    stretches->iterator = space < 0 ? H5I_INVALID_HID : hdf5->H5Ssel_iter_create(space, 1, 0);
    return space < 0 || stretches->iterator >= 0;
}

static void close_stretches(const struct hdf5 *hdf5, const struct stretches *stretches)
{
    if (stretches->iterator >= 0)
        hdf5->H5Ssel_iter_close(stretches->iterator);
}

/* Moves on if the current stretch is used up. Returns false after the last. */
static bool has_stretch(const struct hdf5 *hdf5, struct stretches *stretches)
{
    if (stretches->left)
        return true;
    if (stretches->next == stretches->count) {
        size_t elements;
        stretches->next = stretches->count = 0;
        if (stretches->iterator < 0 ||
            hdf5->H5Ssel_iter_get_seq_list(stretches->iterator, SEQUENCES, SIZE_MAX,
                                           &stretches->count, &elements, stretches->starts,
                                           stretches->lengths) < 0 ||
            stretches->count == 0)
            return false;
    }
    stretches->start = stretches->starts[stretches->next];
    stretches->left = stretches->lengths[stretches->next++];
    return stretches->left > 0;
}

static const uint8_t *take_in_place(struct reading *reading, size_t count)
{
    const uint8_t *values = reading->buffer + reading->memory.start * reading->element.size;
    reading->memory.start += count;
    reading->memory.left -= count;
    return values;
}

/* The next `count` values, packed and side by side. NULL if they cannot be had. */
static const uint8_t *take_values(struct reading *reading, size_t count)
{
    const struct element *element = &reading->element;
    if (!element->parts && reading->memory.left >= count)
        return take_in_place(reading, count);
    if (!reading->gathered)
        reading->gathered = malloc(reading->capacity * element->width);
    for (size_t done = 0; done < count;) {
        if (!reading->gathered || !has_stretch(reading->hdf5, &reading->memory))
            return NULL;
        size_t more = reading->memory.left < count - done ? reading->memory.left : count - done;
        element_pack(element, take_in_place(reading, more), more,
                     reading->gathered + done * element->width);
        done += more;
    }
    return reading->gathered;
}

/* Finds the largest box of at most `limit` elements that begins at the element `first` and is one
 * stretch. Returns its size. */
static size_t leading_box(const struct reading *reading, size_t first, size_t limit, int64_t *start,
                          int64_t *lengths)
{
    size_t size = 1;
    bool whole_slices = true;
    for (int axis = reading->rank - 1; axis >= 0; axis--) {
        size_t length = (size_t)reading->lengths[axis], index = first % length;
        size_t room = whole_slices ? limit / size : 1;
        size_t taken = length - index < room ? length - index : room;
        start[axis] = reading->origin[axis] + (int64_t)index;
        lengths[axis] = (int64_t)taken;
        whole_slices = whole_slices && taken == length;
        size *= taken;
        first /= length;
    }
    return size;
}

static bool add_stretch(struct reading *reading, struct stretches *file)
{
    size_t width = reading->element.width;
    while (file->left) {
        if (!has_stretch(reading->hdf5, &reading->memory))
            return false;
        size_t limit = reading->capacity;
        if (!reading->element.parts && reading->memory.left >= limit / 4 + 1)
            limit = reading->memory.left;
        int64_t start[TRACE_MAX_RANK], lengths[TRACE_MAX_RANK];
        size_t count = leading_box(reading, file->start, limit < file->left ? limit : file->left,
                                   start, lengths);
        const uint8_t *values = take_values(reading, count);
        if (!values)
            return false;
        struct fingerprint print = fingerprint_of_array(values, width, reading->rank, lengths);
        fingerprint_add(&reading->print, fingerprint_moved(print, width, reading->rank, start));
        variety_add(&reading->variety, values, width, count);
        file->start += count;
        file->left -= count;
    }
    return true;
}

/* Sets the reading's box: to the selection if that is one, and else to the whole dataspace. */
static bool selects_box(struct reading *reading, const struct moved_values *moved)
{
    const struct trace_slab *slab = &moved->selection->slab;
    bool is_box = moved->selection->kind == SELECTION_SLAB;
    reading->rank = slab->rank;
    for (int axis = 0; axis < slab->rank; axis++) {
        const struct trace_span *span = &slab->spans[axis];
        is_box = is_box && (span->count == 1 || span->stride == span->block);
        reading->origin[axis] = span->start;
        reading->lengths[axis] = span->count * span->block;
    }
    if (is_box)
        return true;
    for (int axis = 0; axis < slab->rank; axis++)
        reading->origin[axis] = 0;
    reading->hdf5->H5Sget_simple_extent_dims(moved->file_space, (hsize_t *)reading->lengths, NULL);
    return false;
}

static bool read_values(struct reading *reading, const struct moved_values *moved)
{
    const struct hdf5 *hdf5 = reading->hdf5;
    size_t elements = (size_t)moved->selection->elements;
    size_t capacity = GATHER_BYTES / reading->element.width + 1;
    reading->capacity = capacity < elements ? capacity : elements;

    hid_t memory_space = moved->memory_space;
    if (memory_space >= 0 && hdf5->H5Sget_select_type(memory_space) == H5S_SEL_ALL)
        memory_space = H5I_INVALID_HID;
    hid_t file_space = selects_box(reading, moved) ? H5I_INVALID_HID : moved->file_space;

    struct stretches file;
    bool good = open_stretches(hdf5, &reading->memory, memory_space, elements);
    good = open_stretches(hdf5, &file, file_space, elements) && good;
    while (good && elements) {
        good = has_stretch(hdf5, &file) && file.left <= elements;
        elements -= file.left;
        good = good && add_stretch(reading, &file);
    }
    close_stretches(hdf5, &file);
    close_stretches(hdf5, &reading->memory);
    free(reading->gathered);
    return good;
}

/* HDF5 answers "none" with an error, which the program's handler must not see. */
static bool may_transform(const struct hdf5 *hdf5, hid_t transfer_list)
{
    unsigned current_style = 0;
    H5E_auto2_t handler;
    void *handler_data;
    if (hdf5->H5Eauto_is_v2(H5E_DEFAULT, &current_style) < 0 || !current_style ||
        hdf5->H5Eget_auto2(H5E_DEFAULT, &handler, &handler_data) < 0)
        return true;
    hdf5->H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    ssize_t length = hdf5->H5Pget_data_transform(transfer_list, NULL, 0);
    hdf5->H5Eclear2(H5E_DEFAULT);
    hdf5->H5Eset_auto2(H5E_DEFAULT, handler, handler_data);
    return length > 0;
}

static bool describe_element(struct connector *connector, struct dataset *dataset,
                             const struct moved_values *moved, struct element *element)
{
    const struct hdf5 *hdf5 = connector->hdf5;
    const struct type_calls calls = {.get_class = hdf5->H5Tget_class,
                                     .get_size = hdf5->H5Tget_size,
                                     .get_precision = hdf5->H5Tget_precision,
                                     .get_order = hdf5->H5Tget_order,
                                     .get_sign = hdf5->H5Tget_sign,
                                     .get_ebias = hdf5->H5Tget_ebias,
                                     .is_variable_str = hdf5->H5Tis_variable_str,
                                     .equal = hdf5->H5Tequal,
                                     .get_super = hdf5->H5Tget_super,
                                     .get_nmembers = hdf5->H5Tget_nmembers,
                                     .get_member_type = hdf5->H5Tget_member_type,
                                     .get_member_offset = hdf5->H5Tget_member_offset,
                                     .get_member_name = hdf5->H5Tget_member_name,
                                     .free_memory = hdf5->H5free_memory,
                                     .close = hdf5->H5Tclose};
    hid_t stored = dataset_ask(connector, dataset, H5VL_DATASET_GET_TYPE, moved->transfer_list);
    if (stored < 0)
        return false;
    bool described = element_describe(element, &calls, moved->memory_type, stored);
    hdf5->H5Tclose(stored);
    return described;
}

void content_take(struct connector *connector, struct dataset *dataset,
                  const struct moved_values *moved, struct trace_operation *call)
{
    enum selection_kind kind = moved->selection->kind;
    struct reading reading = {.hdf5 = connector->hdf5, .buffer = moved->buffer};
    if (kind == SELECTION_UNKNOWN || kind == SELECTION_EMPTY || !moved->buffer ||
        may_transform(connector->hdf5, moved->transfer_list) ||
        !describe_element(connector, dataset, moved, &reading.element))
        return;
    if (read_values(&reading, moved)) {
        call->content_sum = (int64_t)reading.print.sum;
        call->content_weighted = (int64_t)reading.print.weighted;
        call->content_kind = fingerprint_kind(reading.element.width, reading.element.big_endian,
                                              reading.variety.count);
        dataset->shared->call_variety = reading.variety;
    }
    element_release(&reading.element);
}
