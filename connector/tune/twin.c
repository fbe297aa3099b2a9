/* A dataset's twin takes over its reads. The program's own opening keeps the cache that it asked
 * for, and a twin can be exchanged for a larger one at any time. */
#include "tuner.h"

#include <stdlib.h>

#define TWIN_SIZE (32 << 10)
#define ENTRY_SIZE 512
#define SLOTS_PER_CHUNK 32 /* two chunks in one slot displace each other */
#define FEWEST_SLOTS 521

static uint64_t smaller(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

static uint64_t larger(uint64_t one, uint64_t other)
{
    return one > other ? one : other;
}

/* A filter's buffer doubles until the chunk fits; what it leaves over is mostly never touched. */
static size_t cost_of_chunk(const struct tuned_dataset *dataset)
{
    size_t slack = dataset->filtered ? dataset->chunk_size / 4 : 0;
    return dataset->chunk_size + slack + ENTRY_SIZE + SLOTS_PER_CHUNK * sizeof(void *);
}

static size_t cost_of(const struct tuned_dataset *dataset, uint64_t chunks)
{
    size_t each = cost_of_chunk(dataset);
    return TWIN_SIZE + each * smaller(chunks, INT64_MAX / each);
}

static size_t prime_from(size_t number)
{
    number |= 1;
    for (size_t factor = 3; factor * factor <= number; factor += 2) {
        if (number % factor == 0) {
            number += 2;
            factor = 1;
        }
    }
    return number;
}

void twin_close(struct tuned_dataset *dataset)
{
    struct tuner *tuner = dataset->file->tuner;
    budget_return(&tuner->caches, &dataset->cache);
    if (!dataset->twin.object)
        return;
    hdf5_close_twin(&tuner->sharing, &tuner->native, dataset->file->keeper, dataset->token,
                    dataset->twin);
    LIST_REMOVE(dataset, link);
    dataset->twin.object = NULL;
    dataset->cache_known = false;
}

static void release_cache(struct holding *cache)
{
    twin_close(HOLDER(cache, struct tuned_dataset, cache));
}

static void give_up(struct tuned_dataset *dataset)
{
    twin_close(dataset);
    free(dataset->reuse);
    dataset->reuse = NULL;
    dataset->file->tuner->hdf5->H5Eclear2(H5E_DEFAULT);
}

static void open_twin(struct tuned_dataset *dataset, const struct read *read, uint64_t capacity)
{
    struct tuned_file *file = dataset->file;
    struct tuner *tuner = file->tuner;
    const struct hdf5 *hdf5 = tuner->hdf5;
    size_t bytes = capacity * dataset->chunk_size;
    size_t slots = prime_from(larger(capacity * SLOTS_PER_CHUNK, FEWEST_SLOTS));

    /* With any other weight than 0, each eviction searches most of the cache. */
    hid_t list = tuned_dataset_ask(dataset, read, H5VL_DATASET_GET_DAPL);
    if (list >= 0 && hdf5->H5Pset_chunk_cache(list, slots, bytes, 0) >= 0)
        dataset->twin = hdf5_open_twin(&tuner->sharing, &tuner->native, file->keeper,
                                       dataset->token, list, read->transfer_list);
    if (list >= 0)
        hdf5->H5Pclose(list);
    if (!dataset->twin.object) {
        give_up(dataset);
        return;
    }
    LIST_INSERT_HEAD(&file->twinned, dataset, link);
    dataset->cache_known = true;
    reuse_restart(dataset->reuse, capacity);
    tuner_record(file, TRACE_EVENT_TUNED_CACHE, read->object, bytes);
}

/* Returns 0 if there is no room for a twin that is worth losing the present one's chunks. */
static uint64_t choose_capacity(struct tuned_dataset *dataset, uint64_t needed)
{
    struct budget *caches = &dataset->file->tuner->caches;
    uint64_t present = dataset->twin.object ? dataset->reuse->capacity : 0;
    uint64_t all = dataset->reuse->chunks;
    uint64_t least = smaller(larger(needed, present + present / 2), all);
    uint64_t wanted = smaller(larger(needed + needed / 4 + 1, 4 * present), all);
    if (cost_of(dataset, least) > caches->limit)
        return 0;

    size_t held = dataset->cache.bytes, most = cost_of(dataset, wanted);
    size_t room = held + budget_make_room(caches, most - held, dataset->cache.used);
    if (room < cost_of(dataset, least))
        return 0;
    /* What is only wanted leaves room for other datasets. */
    return larger(least, smaller(wanted, room / 2 / cost_of_chunk(dataset)));
}

void twin_fit(struct tuned_dataset *dataset, const struct read *read, uint64_t needed)
{
    struct tuned_file *file = dataset->file;
    struct tuner *tuner = file->tuner;
    if (file->given_up || tuner_clock(CLOCK_MONOTONIC) < file->settled)
        return;
    uint64_t capacity = choose_capacity(dataset, needed);
    if (!capacity) {
        /* Without a twin, the program's own cache has just lost chunks, however large it is. */
        bool own_suffices = dataset->twin.object && dataset->own_capacity >= needed;
        if (own_suffices)
            twin_close(dataset); /* the program's own cache does better */
        if (!dataset->said_short && !own_suffices)
            tuner_record(file, TRACE_EVENT_TUNING_SHORT, read->object, cost_of(dataset, needed));
        dataset->said_short = true;
        return;
    }

    struct hdf5_identity identity;
    twin_close(dataset);
    dataset->cache.release = release_cache;
    if (hdf5_identify(tuner->hdf5, read->object, H5I_DATASET, &identity) &&
        tuned_file_keep(file, identity.file) &&
        budget_take(&tuner->caches, &dataset->cache, cost_of(dataset, capacity),
                    dataset->cache.used))
        open_twin(dataset, read, capacity);
}

/* A read that lets a damaged chunk pass would leave it in the cache for those that do not. */
static bool checks_chunks(const struct hdf5 *hdf5, hid_t transfer_list)
{
    return hdf5->H5Pget_edc_check(transfer_list) == H5Z_ENABLE_EDC &&
           !hdf5_has_filter_callback(hdf5, transfer_list);
}

bool twin_read(struct tuned_dataset *dataset, struct read *read)
{
    struct tuner *tuner = dataset->file->tuner;
    if (!dataset->twin.object ||
        (dataset->filtered && !checks_chunks(tuner->hdf5, read->transfer_list)) ||
        !tuned_file_is_unchanged(dataset->file))
        return false;

    /* A filter or a conversion may call HDF5, and the twin must outlast that. */
    budget_pin(&tuner->caches, &dataset->cache);
    if (read_natively(tuner, dataset->twin.object, read) >= 0)
        return true;
    give_up(dataset); /* the error is for the program's own opening to raise */
    return false;
}
