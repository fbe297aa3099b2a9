/* chunk-amplification: the layout makes HDF5 fetch or rewrite far more than was asked for. */
#include "facts/chunking.h"
#include "facts/effort.h"
#include "findings/savings.h"
#include "region/boxes.h"
#include "rules/rule.h"

#include <math.h>

/* Smaller chunks cost more in their index than they save; larger miss HDF5's default cache. */
#define LEAST_CHUNK_BYTES 8192
#define MOST_CHUNK_BYTES (1024 * 1024)
#define MOST_CACHE_BYTES (1024.0 * 1024 * 1024)

/* The cache is a hash table in which a collision evicts, however many bytes are free. */
#define DEFAULT_SLOTS 521
#define SLOTS_PER_CHUNK 10

/* A change in the reader is preferred to new chunks if it gains this share of what they would. */
#define NEARLY_AS_GOOD 0.7

typedef struct {
    Access *access;
    double asked, moved; /* bytes, as they are in memory */
    Tally stored;        /* the requests behind `moved` */
    int64_t chunks[TRACE_MAX_RANK];
    double with_chunks;       /* what would be moved with those */
    double cache, with_cache; /* the cache is 0 if the present one will do */
    guint slots;              /* for that cache; 0 if the present number will do */
    bool reopened;            /* the dataset's closing empties any cache */
    int64_t file_openings;    /* if it is its file's closing that does so; else 0 */
    double too_much;          /* from here on, what is moved is reported */
} Amplification;

static void try_chunks(Amplification *found, const Pattern *pattern)
{
    const Dataset *dataset = found->access->dataset;
    memcpy(found->chunks, pattern->lengths, sizeof found->chunks);
    chunks_fit(dataset, found->chunks, pattern->axis, LEAST_CHUNK_BYTES, MOST_CHUNK_BYTES);
    double count = chunks_touched(found->access, found->chunks);
    /* Calls that walk along an axis find the chunks of the call before in the cache. */
    if (pattern->axis >= 0)
        count = MIN(count, chunks_around(found->access, found->chunks));
    found->with_chunks = MAX(found->asked, count * chunks_size(dataset, found->chunks));
}

/* Whether fetching one call's chunks after each of so many openings explains what was moved. */
static bool openings_explain(const Amplification *found, int64_t openings, double in_a_call)
{
    const Access *access = found->access;
    return openings > 2 * (int64_t)list_length(access->step->processes) &&
           (double)openings * in_a_call * chunk_bytes(access->dataset) >= found->moved / 2;
}

/* A walk needs room for the chunks of one call; any other order, for all that it touches. */
static void try_cache(Amplification *found, const Pattern *pattern)
{
    const Access *access = found->access;
    const Dataset *dataset = access->dataset;
    found->with_cache = found->moved;
    if (!dataset->chunks)
        return;
    double size = chunks_size(dataset, dataset->chunks);
    double distinct = chunks_around(access, dataset->chunks);
    int64_t calls = access->calls[TRACE_READ].count + access->calls[TRACE_WRITE].count;
    double in_a_call = ceil(chunks_touched(access, dataset->chunks) / MAX(1, calls));
    double held = pattern->axis >= 0 ? in_a_call : distinct;
    int slots = access->cache_slots ? access->cache_slots : DEFAULT_SLOTS;
    found->reopened = openings_explain(found, access->opens, in_a_call);
    int64_t of_file = found->reopened ? access_file_openings(access) : 0;
    if (2 * of_file > access->opens || openings_explain(found, of_file, in_a_call))
        found->file_openings = of_file;
    if (!found->reopened && size * held <= access->cache_bytes &&
        size * distinct <= MOST_CACHE_BYTES)
        held = distinct;
    if (SLOTS_PER_CHUNK * held > slots)
        found->slots = g_spaced_primes_closest((guint)MIN(SLOTS_PER_CHUNK * held, G_MAXINT));
    if (size * held > access->cache_bytes || found->slots)
        found->cache = MAX(size * held, access->cache_bytes);
    if ((found->cache > 0 || found->reopened) && size * held <= MOST_CACHE_BYTES && calls > 1)
        found->with_cache = MAX(found->asked, distinct * chunk_bytes(dataset));
}

static void advise_cache(Finding *finding, const Amplification *found)
{
    const Access *access = found->access;
    Advice advice = {.kind = ADVICE_ENLARGE_CACHE,
                     .dataset = access->dataset,
                     .op = access_main_action(access),
                     .bytes = (int64_t)found->cache,
                     .count = found->slots};
    if (found->with_cache >= found->too_much && found->with_chunks < found->with_cache &&
        found->with_cache > found->cache)
        advice.bytes_left = (int64_t)found->with_cache;
    if (found->reopened) {
        bool with_file = found->file_openings > 0;
        advice.kind = !with_file        ? ADVICE_KEEP_DATASET_OPEN
                      : access->written ? ADVICE_KEEP_WRITING
                                        : ADVICE_KEEP_FILE_OPEN;
        finding_add_evidence(finding, "%s is opened %s times, and closing empties the chunk cache.",
                             with_file ? "Its file" : "It",
                             say_number(with_file ? found->file_openings : access->opens).text);
    }
    finding_advise(finding, advice);
    if (advice.bytes)
        json_object_set_new(finding->details, "cache_bytes", json_integer(advice.bytes));
    if (advice.count)
        json_object_set_new(finding->details, "cache_slots", json_integer(advice.count));
}

static void advise_chunks(Finding *finding, const Amplification *found)
{
    Dataset *dataset = found->access->dataset;
    bool is_maker = found->access->step == dataset->creator && found->access->written;
    finding_advise(finding, (Advice){.kind = is_maker ? ADVICE_CHUNK_AS_WRITTEN : ADVICE_RECHUNK,
                                     .rank = dataset->rank,
                                     .shape = found->chunks});
    json_object_set_new(finding->details, "chunks", chunks_json(dataset, found->chunks));
    if (dataset->creator)
        finding_add_step(finding, dataset->creator);
}

/* A step that makes the dataset had better give it the right chunks. */
static bool prefers_cache(const Amplification *found)
{
    bool is_maker = found->access->step == found->access->dataset->creator;
    return 2 * found->with_cache <= found->moved &&
           (2 * found->with_chunks > found->moved ||
            (!is_maker && found->moved - found->with_cache >=
                              NEARLY_AS_GOOD * (found->moved - found->with_chunks)));
}

/* Contiguous data has no cache to enlarge, but all that the calls want may fit in memory. */
static void advise_block(Finding *finding, const Amplification *found)
{
    const Access *access = found->access;
    Region *region = access->written ? access->written : access->read;
    Box box;
    bool filled = region_bounds(region, &box);
    int64_t bytes = dataset_bytes(access->dataset, box_size(&box));
    if (access->dataset->chunks || (access->written && (!filled || access->read)) ||
        access->calls[access_main_action(access)].count < 2 ||
        list_length(access->step->processes) > 1 ||
        (double)bytes > MIN(MOST_CACHE_BYTES, (1 - NEARLY_AS_GOOD) * found->moved))
        return;
    g_autoptr(Region) block = region_of_box(&box);
    g_autofree char *where = region_describe(block);
    finding_advise(finding,
                   (Advice){.kind = access->written ? ADVICE_WRITE_BLOCK : ADVICE_READ_BLOCK,
                            .text = where,
                            .bytes = bytes});
}

static void advise(Finding *finding, const Amplification *found)
{
    advise_block(finding, found);
    if (prefers_cache(found))
        advise_cache(finding, found);
    if (2 * found->with_chunks <= found->moved)
        advise_chunks(finding, found);
    if (!prefers_cache(found) && 2 * found->with_cache <= found->moved)
        advise_cache(finding, found);
}

static void report(Inquiry *inquiry, const Amplification *found)
{
    const Workflow *workflow = inquiry->workflow;
    Access *access = found->access;
    const Dataset *dataset = access->dataset;
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    finding_add_step(finding, access->step);
    finding_add_dataset(finding, access->dataset);

    double share =
        1 - (prefers_cache(found) ? found->with_cache : found->with_chunks) / found->moved;
    for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
        Tally requests = access->traffic.of[action][TRACE_RAW];
        Spent spent = spent_on_transfers(inquiry->facts, access, action);
        double seconds = spent_on_chunks(&spent) - (double)access->calls[action].count *
                                                       facts_costs(inquiry->facts)->per_call;
        finding_save_transfers(finding, access, action, share * seconds,
                               (int64_t)(share * requests.bytes));
    }

    finding->message =
        g_strdup_printf("%s asks for %s of %s, and HDF5 %s %s for it.", say_step(access->step),
                        say_bytes((int64_t)found->asked).text, say_dataset(workflow, dataset),
                        access->written    ? "rewrites"
                        : dataset->filters ? "unpacks"
                                           : "fetches",
                        say_bytes((int64_t)found->moved).text);
    finding_add_evidence(finding, "%s moved %s of the file.",
                         say_count(found->stored.count, "request").text,
                         say_bytes(found->stored.bytes).text);
    if (dataset->chunks)
        finding_add_evidence(finding, "Its chunks are %s, %s each.",
                             say_shape(workflow, dataset->rank, dataset->chunks),
                             say_bytes(chunk_bytes(dataset)).text);
    if (list_length(dataset->accesses) > 2 && !prefers_cache(found))
        finding_add_unseen(finding,
                           "The shape is fitted to this step; others may select differently.");
    advise(finding, found);
}

/* What the selections explain. Fill values, and space allocated early, are moved for no call. A
 * write across the rows of contiguous data shows in that it reads what it then writes back. */
static double bytes_moved(const Access *access, Tally stored)
{
    const Dataset *dataset = access->dataset;
    if (!dataset->chunks)
        return dataset->creator && access->written
                   ? 2.0 * (double)access->traffic.of[TRACE_READ][TRACE_RAW].bytes
                   : (double)stored.bytes;
    double size = chunk_bytes(dataset);
    double moved = dataset->filters ? stored.count * size : stored.bytes;
    double possible = chunks_touched(access, dataset->chunks) * size * (access->written ? 2 : 1);
    /* netCDF's default chunks may be far longer than the data, and HDF5 pads them. */
    if (!dataset->filters && stored.count * size < moved)
        moved = stored.count * size;
    return MIN(moved, possible);
}

static bool is_candidate(const Inquiry *inquiry, const Access *access, double asked)
{
    const Dataset *dataset = access->dataset;
    if (!dataset->file->format->uses_libhdf5 || dataset->variable || dataset->coordinate ||
        dataset->rank < 1 || dataset->mappings || asked == 0)
        return false;
    if (dataset->chunks)
        return true;
    /* Contiguous data is fetched through a sieve buffer. Chunks help a cut across its rows; for
     * many small calls, batching is the cure. */
    int64_t calls = access->calls[TRACE_READ].count + access->calls[TRACE_WRITE].count;
    return dataset->rank > 1 && calls < threshold(inquiry, SMALL_IO_MIN_CALLS);
}

static void judge(Inquiry *inquiry, Access *access)
{
    Amplification found = {
        .access = access,
        .asked = access->calls[TRACE_READ].bytes + access->calls[TRACE_WRITE].bytes,
        .stored = traffic_of_kind(&access->traffic, TRACE_RAW),
    };
    found.too_much = MAX(threshold(inquiry, AMPLIFICATION_MIN_RATIO) * found.asked,
                         found.asked + threshold(inquiry, AMPLIFICATION_MIN_BYTES));
    double at_most =
        MAX(found.stored.bytes, (double)found.stored.count * chunk_bytes(access->dataset));
    if (at_most < found.too_much || !is_candidate(inquiry, access, found.asked))
        return;
    found.moved = bytes_moved(access, found.stored);
    Pattern pattern;
    if (found.moved < found.too_much || !pattern_of_access(access, &pattern))
        return;
    try_chunks(&found, &pattern);
    try_cache(&found, &pattern);
    if (2 * MIN(found.with_chunks, found.with_cache) <= found.moved)
        report(inquiry, &found);
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Access, access, inquiry->workflow->accesses)
        judge(inquiry, access);
}

const Rule chunk_amplification_rule = {
    .name = "chunk-amplification",
    .finds = "Far more is fetched or rewritten than asked for",
    .advises = "A chunk shape or cache size that fits the observed selections",
    .explanation =
        "Compares the bytes that a step selected with those that HDF5 moved for it, counting a "
        "compressed chunk at its unpacked size. It then replays the selections on chunks shaped "
        "like the commonest one, and with a larger cache, and advises whichever at least halves "
        "the traffic. Where closing the dataset or its file empties the cache, it advises keeping "
        "that open.",
    .run = run,
};
