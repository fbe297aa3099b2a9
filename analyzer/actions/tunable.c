/* What dayu-run --tune would save of an action's time; docs/tuning.md has its cures. */
#include "actions/passes.h"
#include "facts/chunking.h"
#include "facts/spent.h"

#define ROOM (480 << 20) /* for caches, of the default --tune-memory */

enum { OPENINGS_TO_LEARN = 2 };

static bool may_be_tuned(const Opening *opening)
{
    return opening->layer == TRACE_LAYER_HDF5 && !(opening->mode & TRACE_MODE_WRITE) &&
           !opening->driver && !opening->process->tune_memory;
}

/* How one step opened one file. */
typedef struct {
    int64_t count;
    Time busy;
    bool left_alone;
} Openings;

static GHashTable *tally_openings(const Step *step, GHashTable *files)
{
    GHashTable *by_file = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH (Opening, opening, step->openings) {
        if (opening->sniffing || !g_hash_table_contains(files, opening->file))
            continue;
        Openings *openings = g_hash_table_lookup(by_file, opening->file);
        if (!openings)
            g_hash_table_insert(by_file, opening->file, openings = g_new0(Openings, 1));
        openings->count++;
        openings->busy += opening_busy(opening);
        openings->left_alone |= !may_be_tuned(opening);
    }
    return by_file;
}

/* The part of its fetches of chunks that a cache would spare. `cache` is enough, unless it is 0. */
static double share_fetched_again(const Access *access, const Openings *openings, double cache)
{
    const Dataset *dataset = access->dataset;
    double fetches = (double)access->traffic.of[TRACE_READ][TRACE_RAW].count;
    if (!dataset->chunks || !fetches || (!dataset->filters && openings->count > OPENINGS_TO_LEARN))
        return 0;
    double chunks = chunks_around(access, dataset->chunks);
    bool fits = (cache > 0 ? cache : chunks * chunks_size(dataset, dataset->chunks)) <= ROOM;
    return fits ? MAX(0, 1 - chunks / fetches) : 0;
}

static bool has_direct_conversion(const Access *access)
{
    const char *type = access->dataset->type;
    return type && (g_str_has_prefix(type, ">i") || g_str_has_prefix(type, ">u")) &&
           access->dataset->element_size <= 4 && access->memory_type &&
           g_ascii_digit_value(access->memory_type[1]) > access->dataset->element_size;
}

static double seconds_cured(const Facts *facts, const Step *step, GHashTable *files, double cache)
{
    g_autoptr(GHashTable) by_file = tally_openings(step, files);
    g_autoptr(GList) all = g_hash_table_get_values(by_file);
    double seconds = 0;
    for (const GList *link = all; link; link = link->next) {
        const Openings *openings = link->data;
        if (!openings->left_alone && openings->count > OPENINGS_TO_LEARN)
            seconds +=
                time_seconds(openings->busy - openings->busy / openings->count * OPENINGS_TO_LEARN);
    }
    FOR_EACH (Access, access, step->accesses) {
        const Openings *openings = g_hash_table_lookup(by_file, access->dataset->file);
        if (!openings || openings->left_alone)
            continue;
        Spent spent = spent_on_transfers(facts, access, TRACE_READ);
        seconds += share_fetched_again(access, openings, cache) * spent_on_chunks(&spent);
        seconds += has_direct_conversion(access) ? spent.of[WORK_CONVERSION] : 0;
    }
    return seconds;
}

bool action_is_tunable(const Facts *facts, const Action *action)
{
    if (action->cure->drops_data || action->cure->drops_steps || action->cure->in_run_time)
        return false;
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Subject, subject, action->subjects)
        g_hash_table_add(files, subject->file);
    double by_edit = 0, by_tuning = 0;
    double cache = action->cure->sizes_cache ? (double)action_advice(action).bytes : 0;
    FOR_EACH (Finding, finding, action->findings)
        by_edit += finding->seconds;
    FOR_EACH (Finding, finding, action->settled)
        by_edit += finding->seconds;
    FOR_EACH (Step, step, action->steps)
        by_tuning += seconds_cured(facts, step, files, cache);
    return by_edit > 0 && 2 * by_tuning > by_edit;
}
