/* From ranges of a file's bytes to operations on its datasets. A library moves more than it was
 * asked for: it reads ahead in metadata, and reads a block in order to write a part of it. What can
 * be told to be such is left out, and the rest can only make data look more used than it is. */
#include "ingest/plain/elements.h"
#include "ingest/plain/strays.h"

/* HDF5 writes less than this to a contiguous dataset by rewriting its sieve buffer. */
enum { SIEVE_BYTES = 64 << 10 };

/* Some of an extent's own bytes, as one operation. */
typedef struct {
    const Extent *extent; /* NULL: none */
    Step *step;
    int64_t first, end, moved;
    Operation operation;
} Piece;

/* What one opening does to one dataset. */
typedef struct {
    Piece waiting; /* for a library's next request to continue it */
    Time written;  /* for the last time */
} Progress;

typedef struct {
    Workflow *workflow;
    GString *selection;
    Strays *strays;
    Opening *opening;
    bool by_library;
    GArray *ranges[2];    /* a library's: all that it moved, by action */
    GHashTable *progress; /* by dataset */
    Time charged;         /* of the opening's requests */
} Charge;

static bool covers(const GArray *ranges, const Extent *extent)
{
    const Extent *range = extents_next(ranges, NULL, extent->offset, extent->end);
    return range && range->offset <= extent->offset && range->end >= extent->end;
}

static void add_piece(Charge *charge, const Piece *piece)
{
    const Extent *extent = piece->extent;
    Operation operation = piece->operation;
    int64_t length = piece->end - piece->first;

    operation.bytes = piece->moved;
    operation.selection = NULL;
    if (extent->geometry && extent->dataset->element_size > 0) {
        int64_t bytes = elements_select(charge->selection, extent, piece->first, piece->end);
        operation.bytes = (int64_t)((double)bytes * ((double)piece->moved / (double)length));
        operation.selection = workflow_keep(charge->workflow, charge->selection->str);
        operation.inexact |= extent->filtered && length < extent->end - extent->offset &&
                             !covers(charge->ranges[operation.action], extent);
    }
    Access *access =
        plain_add(charge->workflow, piece->step, extent->dataset, &operation, piece->moved);
    if (charge->by_library && !access->opened_at)
        access->opened_at = charge->opening->site;
    charge->charged += (Time)((double)operation.seconds * (double)TIME_SECOND);
}

static bool continues(const Piece *last, const Piece *next)
{
    const Operation *a = &last->operation, *b = &next->operation;
    return last->extent == next->extent && last->step == next->step && last->first <= next->first &&
           next->first <= last->end && a->action == b->action && a->site == b->site &&
           a->thread == b->thread && a->inexact == b->inexact && a->calls <= INT32_MAX - b->calls &&
           b->began - a->ended <= TRACE_RUN_PAUSE_NS && b->ended - a->began <= TRACE_RUN_SPAN_NS;
}

static void end_waiting(void *dataset, void *progress, void *charge)
{
    (void)dataset;
    Piece *waiting = &((Progress *)progress)->waiting;
    if (waiting->extent)
        add_piece(charge, waiting);
    waiting->extent = NULL;
}

/* Values that were there before may have been written back as they were. */
static bool may_rewrite(const Charge *charge, const Request *run, const Extent *extent,
                        const Extent *range)
{
    int64_t offset = MAX(range->offset, extent->offset), end = MIN(range->end, extent->end);
    const Opening *opening = charge->opening;
    bool buffered =
        opening->file->format->moves_blocks || extent->dataset->chunks || run->size <= SIEVE_BYTES;
    return buffered && !(opening->mode & TRACE_MODE_FRESH) &&
           extent->dataset->created < opening->opened && offset < opening->before.size &&
           extents_next(charge->ranges[TRACE_READ], NULL, offset, end);
}

/* It fetched what it had made itself, or what did not exist yet, to go on writing there. */
static bool serves_writing(const Charge *charge, const Request *run, const Piece *piece,
                           const Extent *range, const Progress *progress)
{
    const Opening *opening = charge->opening;
    return run->began < progress->written &&
           ((opening->mode & TRACE_MODE_FRESH) ||
            MAX(range->offset, piece->extent->offset) >= opening->before.size);
}

static void take_piece_of_library(Charge *charge, const Request *run, Piece *piece,
                                  const Extent *range)
{
    Dataset *dataset = piece->extent->dataset;
    Progress *progress = g_hash_table_lookup(charge->progress, dataset);
    if (!progress) {
        progress = g_new0(Progress, 1);
        progress->written = INT64_MIN;
        g_hash_table_insert(charge->progress, dataset, progress);
    }
    if (run->action == TRACE_WRITE) {
        progress->written = MAX(progress->written, run->ended);
        piece->operation.inexact |= may_rewrite(charge, run, piece->extent, range);
    } else if (serves_writing(charge, run, piece, range, progress)) {
        return;
    }

    Piece *waiting = &progress->waiting;
    if (!continues(waiting, piece)) {
        end_waiting(dataset, progress, charge);
        *waiting = *piece;
        return;
    }
    waiting->end = MAX(waiting->end, piece->end);
    waiting->moved += piece->moved;
    waiting->operation.ended = MAX(waiting->operation.ended, piece->operation.ended);
    waiting->operation.seconds += piece->operation.seconds;
    waiting->operation.calls += piece->operation.calls;
}

/* `repeats`: how many times, on average, the run moved each byte of the range. */
static void charge_range(Charge *charge, const Request *run, const Extent *range, double repeats)
{
    const File *file = run->opening->file;
    int64_t placed_up_to = range->offset, stray_bytes = 0;

    for (const Extent *extent = NULL;
         (extent = extents_next(file->extents, extent, range->offset, range->end));) {
        if (!dataset_exists_at(extent->dataset, run->ended))
            continue;
        stray_bytes += MAX(extent->offset - placed_up_to, 0);
        placed_up_to = MAX(placed_up_to, MIN(range->end, extent->end));

        Piece piece = {extent, run->step, extent_bytes_before(extent, range->offset),
                       extent_bytes_before(extent, range->end), .operation = plain_operation(run)};
        if (piece.first == piece.end)
            continue;
        Operation *operation = &piece.operation;
        piece.moved = (int64_t)((double)(piece.end - piece.first) * repeats);
        operation->seconds *= (float)piece.moved / (float)MAX(operation->bytes, 1);
        operation->calls =
            (int32_t)MIN(MAX((piece.moved + run->size - 1) / run->size, 1), operation->calls);
        /* One call tells where a whole total went, which holds only if there is one dataset. */
        operation->inexact |=
            run->count > MAX_REQUESTS_IN_RUN || (run->condensed && file->datasets->len > 1);
        if (charge->by_library)
            take_piece_of_library(charge, run, &piece, range);
        else
            add_piece(charge, &piece);
    }
    stray_bytes += range->end - placed_up_to;
    if (stray_bytes > 0)
        strays_add(charge->strays, run, stray_bytes);
}

/* A request for values begins among them. */
static bool only_looks_ahead(const Charge *charge, const Request *run, const Extent *range)
{
    const File *file = run->opening->file;
    return charge->by_library && run->action == TRACE_READ &&
           run->size == file->format->lookahead && range->end - range->offset == run->size &&
           !extents_next(file->extents, NULL, range->offset, range->offset + 1);
}

static void charge_run(Charge *charge, const Request *run)
{
    g_autoptr(GArray) ranges = extents_new();

    /* Two headers that lie closer than the lookahead are no stretch of values. */
    if (charge->by_library && run->size == run->opening->file->format->lookahead &&
        run->offset >= 0 && run->count <= MAX_REQUESTS_IN_RUN) {
        for (int64_t k = 0, offset = run->offset; k < run->count; k++, offset += run->stride)
            g_array_append_vals(ranges, &(Extent){.offset = offset, .end = offset + run->size}, 1);
    } else {
        extents_add_request(ranges, run, NULL);
    }
    FOR_EACH_VALUE (Extent, range, ranges) {
        double moved = (double)plain_operation(run).bytes / ranges->len;
        if (only_looks_ahead(charge, run, range))
            strays_add(charge->strays, run, run->size);
        else
            charge_range(charge, run, range, moved / (double)(range->end - range->offset));
    }
}

static void charge_opening(Charge *charge)
{
    Opening *opening = charge->opening;
    g_autoptr(GHashTable) progress = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) read = extents_new();
    g_autoptr(GArray) written = extents_new();

    charge->progress = progress;
    charge->ranges[TRACE_READ] = read;
    charge->ranges[TRACE_WRITE] = written;
    FOR_EACH_VALUE (Request, run, charge->by_library ? opening->requests : NULL)
        extents_add_request(charge->ranges[run->action], run, NULL);
    extents_arrange(read);
    extents_arrange(written);

    /* The writes go first, since they tell what a read was for. */
    for (int action = TRACE_WRITE; action >= TRACE_READ; action--)
        FOR_EACH_VALUE (Request, run, opening->requests)
            if (run->action == action)
                charge_run(charge, run);
    g_hash_table_foreach(progress, end_waiting, charge);
    if (charge->by_library)
        opening->busy +=
            MAX(traffic_of_kind(&opening->traffic, TRACE_RAW).busy - charge->charged, 0);
}

void direct_charge_parts(Mapper *mapper, File *file, const GPtrArray *openings)
{
    g_autoptr(GString) selection = g_string_new(NULL);
    Strays *strays = strays_new(mapper, file);

    FOR_EACH (Opening, opening, openings) {
        layout_turn_to(mapper, opening);
        charge_opening(&(Charge){mapper->workflow, selection, strays, opening,
                                 .by_library = is_library(mapper, opening)});
    }
    strays_finish(strays);
}
