#include "load/condense.h"

enum {
    MOST_PIECES = 1 << 21, /* of all footprints; each costs about 100 bytes in the later stages */
    FEW_PIECES = 64,       /* any footprint may have */
    TRACE_BYTES_PER_RUN = 24,
    RUNS_KEPT = 256, /* at the start of a series, so that ordinary ones keep their order */
    MOST_CALLS_IN_RUN = 16,
    MOST_RUNS_IN_TOTAL = 256,
    LEAST_RUNS_IN_TOTAL = 16, /* before a pause may end it */
    MOST_OPEN_TOTALS = 256,
    RUNS_PER_CHECK = 1024
};

#define MOST_BYTES_IN_RUN ((int64_t)1 << 48)

typedef struct {
    Operation sum;
    guint size_class, runs;
    double seconds;
} Total;

typedef struct {
    SeriesOwner owner;
    guint site, action;
    int rank;
    int64_t runs;
    RegionBuilder *touched; /* NULL while its runs are kept */
    Operation footprint;
    GArray *open, *closed; /* Total, and Operation; they own their selections */
} Series;

struct Condenser {
    Allowance allowance;
    CondensedVisitor *visit;
    void *context;
    GHashTable *all;
    GPtrArray *gathering; /* the series that have a footprint */
    Series *last;
};

Allowance allowance_of(int64_t bytes, int64_t total, int64_t detail)
{
    if (total <= detail)
        return (Allowance){0};
    return (Allowance){(double)MOST_PIECES * TRACE_BYTES_PER_RUN / (double)total,
                       2.0 * MOST_PIECES * (double)bytes / (double)total};
}

static guint hash_series(const void *key)
{
    const Series *series = key;
    return (g_direct_hash(series->owner.object) * 31 + series->site) * 2 + series->action;
}

static gboolean same_series(const void *first, const void *second)
{
    const Series *a = first, *b = second;
    return a->owner.object == b->owner.object && a->owner.maker == b->owner.maker &&
           a->site == b->site && a->action == b->action;
}

Condenser *condenser_new(Allowance allowance, CondensedVisitor *visit, void *context)
{
    Condenser *condenser = g_new(Condenser, 1);
    *condenser = (Condenser){.allowance = allowance,
                             .visit = visit,
                             .context = context,
                             .all = g_hash_table_new_full(hash_series, same_series, g_free, NULL),
                             .gathering = g_ptr_array_new()};
    return condenser;
}

static Series *series_of(Condenser *condenser, SeriesOwner owner, const Operation *run, int rank)
{
    Series key = {.owner = owner, .site = run->site, .action = run->action, .rank = rank};
    if (condenser->last && same_series(condenser->last, &key))
        return condenser->last;
    condenser->last = g_hash_table_lookup(condenser->all, &key);
    if (!condenser->last)
        g_hash_table_add(condenser->all, condenser->last = g_memdup2(&key, sizeof key));
    return condenser->last;
}

static bool is_scattered(const Operation *run, const struct trace_slab *slab)
{
    if (run->action == TRACE_RESIZE || run->content || run->inexact || run->calls < 1 ||
        run->calls > MOST_CALLS_IN_RUN || run->bytes > MOST_BYTES_IN_RUN || run->axis >= slab->rank)
        return false;
    const struct trace_span *span = &slab->spans[run->axis];
    int64_t travel = (int64_t)run->advance * (run->calls - 1);
    return span->start + travel >= 0 && trace_span_stop(span) + travel < TRACE_MAX_COORDINATE;
}

static void close_total(Series *series, guint place)
{
    Total *total = &g_array_index(series->open, Total, place);
    total->sum.seconds = (float)total->seconds;
    g_array_append_val(series->closed, total->sum);
    g_array_remove_index_fast(series->open, place);
}

/* Rules tell calls apart by their size, thread and way, so a total holds only like ones. */
static Total *total_for(Series *series, const Operation *run, const struct trace_slab *slab)
{
    guint size_class = g_bit_storage((gulong)(run->bytes / run->calls));
    FOR_EACH_VALUE (Total, total, series->open) {
        if (total->size_class != size_class || total->sum.thread != run->thread ||
            total->sum.route != run->route || total->sum.transfer != run->transfer)
            continue;
        bool paused = run->began - total->sum.ended > TRACE_RUN_PAUSE_NS;
        if (total->runs < (paused ? LEAST_RUNS_IN_TOTAL : MOST_RUNS_IN_TOTAL))
            return total;
        close_total(series, total_index);
        break;
    }
    if (series->open->len == MOST_OPEN_TOTALS)
        close_total(series, 0);

    char text[TRACE_MAX_SLAB_TEXT];
    trace_slab_format(text, slab);
    Total total = {*run, .size_class = size_class};
    total.sum.selection = g_strdup(text);
    total.sum.bytes = total.sum.calls = total.sum.advance = 0;
    total.sum.condensed = true;
    return &g_array_index(g_array_append_val(series->open, total), Total, series->open->len - 1);
}

static void stretch(Operation *whole, const Operation *run)
{
    whole->began = MIN(whole->began, run->began);
    whole->ended = MAX(whole->ended, run->ended);
}

static void add_calls(RegionBuilder *touched, const Operation *run, const struct trace_slab *first)
{
    struct trace_slab slab;
    slab.rank = first->rank;
    memcpy(slab.spans, first->spans, first->rank * sizeof *slab.spans);
    for (int32_t call = 0; call < run->calls; call++, slab.spans[run->axis].start += run->advance)
        region_builder_add_slab(touched, &slab);
}

static double pieces_allowed(const Condenser *condenser, const Series *series)
{
    return FEW_PIECES + condenser->allowance.per_run * (double)series->runs;
}

static void begin_footprint(Condenser *condenser, Series *series, const Operation *run)
{
    series->touched = region_builder_new();
    series->open = g_array_new(FALSE, FALSE, sizeof(Total));
    series->closed = g_array_new(FALSE, FALSE, sizeof(Operation));
    series->footprint = *run;
    series->footprint.bytes = series->footprint.calls = series->footprint.advance = 0;
    series->footprint.seconds = 0;
    series->footprint.condensed = true;
    g_ptr_array_add(condenser->gathering, series);
}

bool condenser_take(Condenser *condenser, SeriesOwner owner, const Operation *run,
                    const struct trace_slab *slab)
{
    if (!is_scattered(run, slab))
        return false;
    Series *series = series_of(condenser, owner, run, slab->rank);
    if (series->rank != slab->rank || ++series->runs <= RUNS_KEPT)
        return false;
    if (!series->touched)
        begin_footprint(condenser, series, run);

    Total *total = total_for(series, run, slab);
    total->runs++;
    total->sum.calls += run->calls;
    total->sum.bytes += run->bytes;
    total->seconds += run->seconds;
    stretch(&total->sum, run);
    stretch(&series->footprint, run);
    add_calls(series->touched, run, slab);
    /* Scattered pieces may yet grow together, so there is room for more of them meanwhile. */
    if (series->runs % RUNS_PER_CHECK == 0)
        region_builder_limit(series->touched,
                             (int64_t)(pieces_allowed(condenser, series) +
                                       condenser->allowance.spare / condenser->gathering->len));
    return true;
}

typedef struct {
    GString *text;
    double room;
} Spelling;

static bool spell_slab(const struct trace_slab *slab, void *context)
{
    Spelling *spelling = context;
    char text[TRACE_MAX_SLAB_TEXT];
    if (spelling->text->len)
        g_string_append_c(spelling->text, ';');
    g_string_append_len(spelling->text, text, trace_slab_format(text, slab) - text);
    return --spelling->room >= 0;
}

static void end_series(Condenser *condenser, Series *series)
{
    g_autoptr(Region) touched = region_builder_finish(series->touched);
    g_autoptr(GString) text = g_string_new(NULL);
    Spelling spelling = {text, pieces_allowed(condenser, series)};
    bool fits = region_foreach_slab(touched, spell_slab, &spelling);
    if (!fits) {
        g_autoptr(Region) bounds = region_around(touched);
        g_string_truncate(text, 0);
        region_foreach_slab(bounds, spell_slab, &spelling);
    }
    series->footprint.selection = text->str;
    series->footprint.inexact = !fits || !region_is_exact(touched);
    condenser->visit(series->owner, &series->footprint, condenser->context);

    while (series->open->len)
        close_total(series, 0);
    FOR_EACH_VALUE (Operation, total, series->closed) {
        total->inexact = series->footprint.inexact;
        condenser->visit(series->owner, total, condenser->context);
        g_free((char *)total->selection);
    }
    g_array_unref(series->open);
    g_array_unref(series->closed);
}

void condenser_flush(Condenser *condenser)
{
    FOR_EACH (Series, series, condenser->gathering)
        end_series(condenser, series);
    g_ptr_array_set_size(condenser->gathering, 0);
    g_hash_table_remove_all(condenser->all);
    condenser->last = NULL;
}

void condenser_free(Condenser *condenser)
{
    condenser_flush(condenser);
    g_ptr_array_unref(condenser->gathering);
    g_hash_table_unref(condenser->all);
    g_free(condenser);
}
