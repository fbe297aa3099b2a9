#include "facts/deferred.h"

#include "facts/effort.h"
#include "facts/typical.h"

/* Packing may take this many times what is typical, on other data or a slower machine. */
#define TOLERANCE 5

#define FLUSH_SECONDS 50e-6 /* with nothing to write */

typedef struct {
    double flushing; /* seconds, of the step's openings of the file */
    double lacking;  /* the most that its accesses could take of that */
} Pool;

typedef struct {
    GHashTable *pools; /* by Access and by Opening */
    GPtrArray *all;
} Deferred;

static double flushing_of(const Opening *opening)
{
    Time metadata = opening->traffic.of[TRACE_WRITE][TRACE_METADATA].busy;
    return MAX(0, time_seconds(opening->flushes.busy + opening->busy - metadata) -
                      (double)(opening->flushes.count + 1) * FLUSH_SECONDS);
}

/* The most that storing its chunks can have taken beyond the time of its own calls. */
static double lacking_of(const Access *access)
{
    double storage = time_seconds(access_requests(access, TRACE_WRITE, TRACE_WRITE).busy);
    return MAX(0, storage + TOLERANCE * access_typical_filtering(access, TRACE_WRITE) -
                      time_seconds(access->calls[TRACE_WRITE].busy + access->open_time));
}

static void pool_step(Deferred *deferred, const Step *step)
{
    g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
    FOR_EACH (Access, access, step->accesses) {
        const Dataset *dataset = access->dataset;
        if (!access->written || !dataset->chunks || !dataset->file->format->uses_libhdf5)
            continue;
        Pool *pool = g_hash_table_lookup(by_file, dataset->file);
        if (!pool) {
            pool = g_new0(Pool, 1);
            g_ptr_array_add(deferred->all, pool);
            g_hash_table_insert(by_file, dataset->file, pool);
        }
        pool->lacking += lacking_of(access);
        g_hash_table_insert(deferred->pools, access, pool);
    }
    FOR_EACH (Opening, opening, step->openings) {
        Pool *pool = g_hash_table_lookup(by_file, opening->file);
        if (pool && opening->layer == TRACE_LAYER_HDF5 && opening->mode & TRACE_MODE_WRITE) {
            pool->flushing += flushing_of(opening);
            g_hash_table_insert(deferred->pools, opening, pool);
        }
    }
}

static void *find_deferred(const Facts *facts)
{
    Deferred *deferred = g_new(Deferred, 1);
    *deferred = (Deferred){g_hash_table_new(NULL, NULL), g_ptr_array_new_with_free_func(g_free)};
    FOR_EACH (Step, step, facts->workflow->steps)
        pool_step(deferred, step);
    return deferred;
}

static void deferred_free(void *pointer)
{
    Deferred *deferred = pointer;
    g_hash_table_unref(deferred->pools);
    g_ptr_array_unref(deferred->all);
    g_free(deferred);
}

static const Pool *pool_of(const Facts *facts, const void *member)
{
    static const Fact fact = {find_deferred, deferred_free};
    const Deferred *deferred = facts_get(facts, &fact);
    const Pool *pool = g_hash_table_lookup(deferred->pools, member);
    return pool && pool->flushing > 0 && pool->lacking > 0 ? pool : NULL;
}

double deferred_to_access(const Facts *facts, const Access *access)
{
    const Pool *pool = pool_of(facts, access);
    return pool ? lacking_of(access) * MIN(1, pool->flushing / pool->lacking) : 0;
}

double deferred_from_opening(const Facts *facts, const Opening *opening)
{
    const Pool *pool = pool_of(facts, opening);
    return pool ? flushing_of(opening) * MIN(1, pool->lacking / pool->flushing) : 0;
}
