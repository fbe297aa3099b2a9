#include "virtual_layout.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NUMBER_TEXT 20

struct kept_text {
    char *text;
    int pieces;
};

static void keep_text(const char *text, void *data)
{
    struct kept_text *kept = data;
    if (kept->pieces++ == 0 && text)
        kept->text = strdup(text);
}

/* One too long for a row gives way to its bounding box. The analyzer notices that the two sides
 * then differ in size, and takes neither as exact. */
static char *format_finite(const struct hdf5 *hdf5, struct selection *selection)
{
    struct kept_text kept = {0};
    selection_format(hdf5, selection, keep_text, &kept);
    if (kept.pieces > 1) {
        free(kept.text);
        kept = (struct kept_text){0};
        selection->kind = SELECTION_SLAB;
        selection_format(hdf5, selection, keep_text, &kept);
    }
    return kept.text;
}

/* Returns the unlimited axis, or -1. An endless block becomes endless blocks of one element. */
static int read_unlimited(const struct hdf5 *hdf5, hid_t space, struct trace_slab *slab)
{
    hsize_t start[H5S_MAX_RANK], stride[H5S_MAX_RANK], count[H5S_MAX_RANK], block[H5S_MAX_RANK];
    if (hdf5->H5Sget_select_type(space) != H5S_SEL_HYPERSLABS ||
        hdf5->H5Sis_regular_hyperslab(space) <= 0 ||
        hdf5->H5Sget_regular_hyperslab(space, start, stride, count, block) < 0)
        return -1;
    int unlimited = -1;
    slab->rank = hdf5->H5Sget_simple_extent_ndims(space);
    for (int axis = 0; axis < slab->rank; axis++) {
        slab->spans[axis] =
            (struct trace_span){start[axis], count[axis], stride[axis], block[axis]};
        if (block[axis] == H5S_UNLIMITED)
            slab->spans[axis].stride = slab->spans[axis].block = 1;
        else if (count[axis] == 1)
            slab->spans[axis].stride = slab->spans[axis].block;
        if (block[axis] == H5S_UNLIMITED || count[axis] == H5S_UNLIMITED)
            unlimited = axis;
    }
    return unlimited;
}

/* Closes `space`. Returns false if it selects nothing, or cannot be read. */
static bool take_space(const struct hdf5 *hdf5, hid_t space, bool is_source,
                       struct mapped_space *mapped)
{
    if (space < 0)
        return false;
    /* A file does not keep the extent of a source that is mapped whole. */
    bool whole = is_source && hdf5->H5Sget_select_type(space) == H5S_SEL_ALL;
    struct selection selection;
    mapped->unlimited = read_unlimited(hdf5, space, &selection.slab);
    if (!whole && mapped->unlimited < 0) {
        selection_of_space(hdf5, space, &selection);
        if (selection.elements)
            mapped->text = format_finite(hdf5, &selection);
    }
    hdf5->H5Sclose(space);
    if (whole || (!mapped->text && mapped->unlimited < 0))
        return whole;

    mapped->rank = selection.slab.rank;
    mapped->spans = calloc(mapped->rank + 1, sizeof *mapped->spans);
    if (mapped->spans)
        memcpy(mapped->spans, selection.slab.spans, mapped->rank * sizeof *mapped->spans);
    return mapped->spans != NULL;
}

static char *ask_name(ssize_t (*ask)(hid_t, size_t, char *, size_t), hid_t list, size_t index)
{
    ssize_t length = ask(list, index, NULL, 0);
    char *name = length < 0 ? NULL : calloc(1, length + 1);
    if (name)
        ask(list, index, name, length + 1);
    return name;
}

static void mapping_clear(struct mapping *mapping)
{
    free(mapping->file);
    free(mapping->dataset);
    free(mapping->view.text);
    free(mapping->view.spans);
    free(mapping->source.text);
    free(mapping->source.spans);
    free(mapping->states);
    *mapping = (struct mapping){0};
}

static bool read_mapping(const struct hdf5 *hdf5, hid_t list, size_t index, struct mapping *mapping)
{
    if (!take_space(hdf5, hdf5->H5Pget_virtual_vspace(list, index), false, &mapping->view) ||
        !take_space(hdf5, hdf5->H5Pget_virtual_srcspace(list, index), true, &mapping->source))
        return false;
    mapping->file = ask_name(hdf5->H5Pget_virtual_filename, list, index);
    mapping->dataset = ask_name(hdf5->H5Pget_virtual_dsetname, list, index);
    mapping->pieces = mapping->view.unlimited < 0;
    mapping->states = calloc(1, 1);
    return mapping->file && mapping->dataset && mapping->states;
}

static char *ask_prefix(struct connector *connector, struct dataset *dataset, hid_t transfer_list)
{
    const struct hdf5 *hdf5 = connector->hdf5;
    hid_t list = dataset_ask(connector, dataset, H5VL_DATASET_GET_DAPL, transfer_list);
    if (list < 0)
        return NULL;
    ssize_t length = hdf5->H5Pget_virtual_prefix(list, NULL, 0);
    char *prefix = length <= 0 ? NULL : calloc(1, length + 1);
    if (prefix)
        hdf5->H5Pget_virtual_prefix(list, prefix, length + 1);
    hdf5->H5Pclose(list);
    return prefix;
}

struct virtual_layout *virtual_layout_read(struct connector *connector, struct dataset *dataset,
                                           hid_t transfer_list)
{
    const struct hdf5 *hdf5 = connector->hdf5;
    hid_t list = dataset_ask(connector, dataset, H5VL_DATASET_GET_DCPL, transfer_list);
    if (list < 0)
        return NULL;
    size_t count = 0;
    hdf5->H5Pget_virtual_count(list, &count);
    struct virtual_layout *layout = calloc(1, sizeof *layout);
    if (!layout || !(layout->mappings = calloc(count + 1, sizeof *layout->mappings))) {
        free(layout);
        hdf5->H5Pclose(list);
        warn_out_of_memory();
        return NULL;
    }
    for (size_t index = 0; index < count; index++) {
        if (read_mapping(hdf5, list, index, &layout->mappings[layout->count]))
            layout->count++;
        else
            mapping_clear(&layout->mappings[layout->count]);
    }
    hdf5->H5Pclose(list);
    layout->prefix = ask_prefix(connector, dataset, transfer_list);
    layout->epoch = dayu_record_epoch;
    return layout;
}

void virtual_layout_free(struct virtual_layout *layout)
{
    if (!layout)
        return;
    for (size_t i = 0; i < layout->count; i++)
        mapping_clear(&layout->mappings[i]);
    free(layout->mappings);
    free(layout->prefix);
    free(layout);
}

static int64_t blocks_before(const struct trace_span *span, int64_t length)
{
    return length <= span->start ? 0 : (length - span->start - 1) / span->stride + 1;
}

bool mapping_grow(struct mapping *mapping, int64_t length)
{
    if (length <= mapping->length)
        return true;
    int64_t blocks = blocks_before(&mapping->view.spans[mapping->view.unlimited], length);
    if (!mapping_is_numbered(mapping)) {
        mapping->pieces = blocks > 0;
        mapping->states[0] = PIECE_UNRECORDED;
    } else if (blocks > mapping->pieces) {
        unsigned char *states = realloc(mapping->states, blocks);
        if (!states)
            return false;
        memset(states + mapping->pieces, PIECE_UNRECORDED, blocks - mapping->pieces);
        mapping->states = states;
        mapping->pieces = blocks;
    }
    mapping->length = length;
    return true;
}

static void copy_slab(const struct mapped_space *space, struct trace_slab *slab)
{
    slab->rank = space->rank;
    memcpy(slab->spans, space->spans, space->rank * sizeof *space->spans);
}

/* Along their unlimited axes, both sides take so many elements: enough for the extent, and a whole
 * number of blocks on either side. */
static int64_t unlimited_elements(const struct mapping *mapping)
{
    const struct trace_span *view = &mapping->view.spans[mapping->view.unlimited];
    int64_t source_block = mapping->source.spans[mapping->source.unlimited].block;
    int64_t blocks = blocks_before(view, mapping->length);
    if (view->block % source_block)
        blocks = (blocks + source_block - 1) / source_block * source_block;
    return blocks * view->block;
}

void mapping_view_slab(const struct mapping *mapping, int64_t piece, struct trace_slab *slab)
{
    copy_slab(&mapping->view, slab);
    if (mapping->view.unlimited < 0)
        return;
    struct trace_span *span = &slab->spans[mapping->view.unlimited];
    span->start += piece * span->stride;
    span->count = mapping_is_numbered(mapping) ? 1 : unlimited_elements(mapping) / span->block;
}

void mapping_format(const struct mapping *mapping, int64_t piece, struct trace_mapping *row,
                    char texts[2][TRACE_MAX_SLAB_TEXT])
{
    struct trace_slab slab;
    row->selection = mapping->view.text;
    row->source_selection = mapping->source.text;
    if (mapping->view.unlimited < 0)
        return;
    mapping_view_slab(mapping, piece, &slab);
    trace_slab_format(texts[0], &slab);
    row->selection = texts[0];
    if (mapping_is_numbered(mapping))
        return;
    copy_slab(&mapping->source, &slab);
    struct trace_span *span = &slab.spans[mapping->source.unlimited];
    span->count = unlimited_elements(mapping) / span->block;
    trace_slab_format(texts[1], &slab);
    row->source_selection = texts[1];
}

char *mapping_name(const char *pattern, int64_t piece)
{
    size_t room = 1;
    for (const char *at = pattern; *at; at++)
        room += *at == '%' ? NUMBER_TEXT : 1;
    char *name = malloc(room), *end = name;
    if (!name)
        return NULL;
    for (const char *at = pattern; *at; at++) {
        bool escape = at[0] == '%' && at[1];
        at += escape;
        if (escape && *at == 'b')
            end += snprintf(end, NUMBER_TEXT + 1, "%" PRId64, piece);
        else
            *end++ = *at;
    }
    *end = '\0';
    return name;
}
