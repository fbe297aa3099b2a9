/* A piece is listed when only its file has been looked for. It is opened only after a transfer that
 * touched it, when HDF5 has just done the same: that tells whether the dataset is there, where its
 * links lead, and what it is like. */
#include "virtual_layout.h"
#include "virtual_source.h"

#include <stdlib.h>
#include <string.h>

/* Many readers of a view over many sources would otherwise leave rows for each pair. */
#define MOST_PIECES_LISTED 256

struct recording {
    struct connector *connector;
    struct dataset *view;
    const struct virtual_layout *layout;
    int64_t time;
    hid_t transfer_list;
};

static void list_layout(struct connector *connector, struct dataset *view, int64_t time,
                        int64_t most, hid_t transfer_list);

/* Returns the piece's new state. */
static enum piece_state open_piece(const struct recording *work, bool same_file,
                                   struct trace_mapping row, enum piece_state state)
{
    char real[PATH_MAX];
    const char *path = same_file ? NULL : row.source_file;
    struct source source =
        source_open(work->connector, work->view, path, row.source_dataset, work->transfer_list);
    struct dataset *found = source.dataset;
    if (found && found->place.path && source_own_path(found->place.file, real)) {
        row.source_file = real;
        row.source_dataset = found->place.path;
    }
    row.missing = source.missing;
    if (!row.missing || state != PIECE_MISSING)
        dayu_record_append(TRACE_MAPPING, &row);
    if (found && found->id && found->layout == TRACE_LAYOUT_VIRTUAL)
        list_layout(work->connector, found, work->time, MOST_PIECES_LISTED, work->transfer_list);
    source_close(work->connector, &source, work->transfer_list);
    return row.missing ? PIECE_MISSING : PIECE_FOUND;
}

static void record_piece(const struct recording *work, struct mapping *mapping, int64_t piece,
                         bool touched)
{
    char path[PATH_MAX], texts[2][TRACE_MAX_SLAB_TEXT];
    char *file = mapping_name(mapping->file, piece), *name = mapping_name(mapping->dataset, piece);
    char *absolute_name = name ? path_join("", name) : NULL;
    if (!file || !absolute_name) {
        warn_out_of_memory();
        goto done;
    }

    const struct open_file *own = work->view->place.file;
    bool same_file = strcmp(file, ".") == 0;
    bool exists = same_file
                      ? source_own_path(own, path)
                      : source_find_file(own, "HDF5_VDS_PREFIX", work->layout->prefix, file, path);
    struct trace_mapping row = {.source_file = exists ? path : file,
                                .source_dataset = absolute_name,
                                .time = work->time,
                                .dataset = work->view->id,
                                .missing = !exists};
    mapping_format(mapping, piece, &row, texts);

    unsigned char *state = &mapping->states[piece];
    if (exists && touched) {
        *state = open_piece(work, same_file, row, *state);
    } else if (*state != PIECE_MISSING) {
        dayu_record_append(TRACE_MAPPING, &row);
        *state = exists ? PIECE_LISTED : PIECE_MISSING;
    }
done:
    free(file);
    free(name);
    free(absolute_name);
}

static void grow(struct mapping *mapping, const struct dataset *view,
                 const struct selection *selection)
{
    int axis = mapping->view.unlimited;
    if (axis < 0)
        return;
    int64_t length = axis < view->shared->rank ? view->shared->extent[axis] : 0;
    if (selection && selection->kind != SELECTION_UNKNOWN && axis < selection->slab.rank &&
        trace_span_stop(&selection->slab.spans[axis]) > length)
        length = trace_span_stop(&selection->slab.spans[axis]);
    if (!mapping_grow(mapping, length))
        warn_out_of_memory();
}

/* Records the pieces that have no row yet, unless there are more than `most`. */
static void list_pieces(const struct recording *work, int64_t most)
{
    const struct virtual_layout *layout = work->layout;
    int64_t pieces = 0;
    for (size_t i = 0; i < layout->count; i++) {
        grow(&layout->mappings[i], work->view, NULL);
        pieces += layout->mappings[i].pieces;
    }
    for (size_t i = 0; pieces <= most && i < layout->count; i++)
        for (int64_t piece = 0; piece < layout->mappings[i].pieces; piece++)
            if (layout->mappings[i].states[piece] == PIECE_UNRECORDED)
                record_piece(work, &layout->mappings[i], piece, false);
}

static void list_layout(struct connector *connector, struct dataset *view, int64_t time,
                        int64_t most, hid_t transfer_list)
{
    struct virtual_layout *layout = virtual_layout_read(connector, view, transfer_list);
    if (layout)
        list_pieces(&(struct recording){connector, view, layout, time, transfer_list}, most);
    virtual_layout_free(layout);
}

void virtual_record_creation(struct connector *connector, struct dataset *dataset,
                             hid_t transfer_list)
{
    if (dataset->layout == TRACE_LAYOUT_VIRTUAL && dataset->id)
        list_layout(connector, dataset, dataset->opened, INT64_MAX, transfer_list);
}

/* Whether one of the span's blocks meets the range that `other` runs over. */
static bool span_meets(const struct trace_span *span, const struct trace_span *other)
{
    int64_t start = span->start, skipped = 0;
    if (other->start >= start + span->block)
        skipped = span->count == 1 ? 1 : (other->start - start - span->block) / span->stride + 1;
    return skipped < span->count && start + skipped * span->stride < trace_span_stop(other);
}

/* May say yes in vain, where both are strided or the piece is irregular. */
static bool is_touched(const struct hdf5 *hdf5, const struct mapping *mapping, int64_t piece,
                       const struct selection *selection)
{
    struct trace_slab slab;
    hsize_t first[TRACE_MAX_RANK], last[TRACE_MAX_RANK];
    mapping_view_slab(mapping, piece, &slab);
    if (selection->kind == SELECTION_UNKNOWN || selection->slab.rank != slab.rank)
        return true;
    for (int axis = 0; axis < slab.rank; axis++) {
        const struct trace_span *mine = &slab.spans[axis], *wanted = &selection->slab.spans[axis];
        if (!span_meets(mine, wanted) || !span_meets(wanted, mine))
            return false;
        first[axis] = mine->start;
        last[axis] = trace_span_stop(mine) - 1;
    }
    return selection->kind == SELECTION_SLAB ||
           hdf5->H5Sselect_intersect_block(selection->space, first, last) != 0;
}

/* HDF5 looks for a missing source again at each transfer, and so must this. */
static void record_touched(const struct recording *work, struct mapping *mapping,
                           const struct selection *selection)
{
    int64_t piece = 0, stop = mapping->pieces;
    int axis = mapping->view.unlimited;
    if (mapping_is_numbered(mapping) && selection->kind != SELECTION_UNKNOWN &&
        axis < selection->slab.rank) {
        const struct trace_span *mine = &mapping->view.spans[axis];
        const struct trace_span *wanted = &selection->slab.spans[axis];
        int64_t past = (trace_span_stop(wanted) - mine->start) / mine->stride + 1;
        piece = wanted->start > mine->start ? (wanted->start - mine->start) / mine->stride : 0;
        stop = past < stop ? past : stop;
    }
    for (; piece < stop; piece++)
        if (mapping->states[piece] != PIECE_FOUND &&
            is_touched(work->connector->hdf5, mapping, piece, selection))
            record_piece(work, mapping, piece, true);
}

void virtual_record_transfer(struct connector *connector, struct dataset *dataset,
                             const struct selection *selection, int64_t began, hid_t transfer_list)
{
    if (selection->kind == SELECTION_EMPTY)
        return;
    if (!dataset->virtual || dataset->virtual->epoch != dayu_record_epoch) {
        virtual_layout_free(dataset->virtual);
        dataset->virtual = virtual_layout_read(connector, dataset, transfer_list);
    }
    struct virtual_layout *layout = dataset->virtual;
    if (!layout)
        return;

    struct recording work = {connector, dataset, layout, began, transfer_list};
    for (size_t i = 0; i < layout->count; i++) {
        grow(&layout->mappings[i], dataset, selection);
        record_touched(&work, &layout->mappings[i], selection);
    }
    if (!layout->listed)
        list_pieces(&work, MOST_PIECES_LISTED);
    layout->listed = true;
}
