/* Watches how each dataset is read, and calls for a twin when chunks are fetched again. */
#include "tuner.h"

#include <stdlib.h>
#include <string.h>

#define NOTE_SIZE (sizeof(struct tuned_dataset) + 256) /* with its first read and table entries */
#define MANY_ELEMENTS 65536 /* beside reading so many, describing a dataset costs nothing */
#define REQUEST_WORTH 65536 /* in bytes: the sieve buffer, which HDF5 2 fills for each crumb */
#define SMALL_PART 4

static void free_dataset(void *value)
{
    struct tuned_dataset *dataset = value;
    twin_close(dataset);
    budget_return(&dataset->file->tuner->notes, &dataset->note);
    free(dataset->first_read);
    free(dataset->reuse);
    free(dataset);
}

void tuned_datasets_forget(struct tuned_file *file)
{
    table_clear(&file->datasets, free_dataset);
}

static void release_note(struct holding *note)
{
    struct tuned_dataset *dataset = HOLDER(note, struct tuned_dataset, note);
    free_dataset(table_remove(&dataset->file->datasets, dataset->token));
}

struct tuned_dataset *tuned_dataset_join(struct tuned_file *file, int64_t token)
{
    struct budget *notes = &file->tuner->notes;
    struct tuned_dataset *dataset = table_get(&file->datasets, token);
    if (!dataset) {
        dataset = calloc(1, sizeof *dataset);
        if (!dataset)
            return NULL;
        dataset->file = file;
        dataset->token = token;
        dataset->note.release = release_note;
        if (!budget_take(notes, &dataset->note, NOTE_SIZE, BUDGET_ANY_TIME) ||
            !table_put(&file->datasets, token, dataset)) {
            free_dataset(dataset);
            return NULL;
        }
    }
    if (!dataset->users++) {
        budget_pin(notes, &dataset->note);
        dataset->cache_known = false;
        dataset->is_cold = true;
    }
    return dataset;
}

void tuned_dataset_leave(struct tuned_dataset *dataset)
{
    if (!--dataset->users)
        budget_touch(&dataset->file->tuner->notes, &dataset->note);
}

hid_t tuned_dataset_ask(const struct tuned_dataset *dataset, const struct read *read,
                        H5VL_dataset_get_t what)
{
    /* All these answers are one id, in one place. */
    H5VL_dataset_get_args_t question = {what, {.get_space = {H5I_INVALID_HID}}};
    dataset->file->tuner->native.dataset_cls.get(read->object, &question, read->transfer_list,
                                                 NULL);
    return question.args.get_space.space_id;
}

/* A read whose selection is unknown, empty or wrong has no elements. */
static void take_box(const struct tuned_dataset *dataset, const struct read *read, struct box *box)
{
    const struct tuner *tuner = dataset->file->tuner;
    const struct hdf5_internals *inner = &tuner->hdf5->internals;
    hid_t id = read->file_space == H5S_ALL
                   ? tuned_dataset_ask(dataset, read, H5VL_DATASET_GET_SPACE)
                   : read->file_space;
    const void *space = tuner->sharing.H5I_object_verify(id, H5I_DATASPACE);
    box->rank = space ? inner->H5S_get_simple_extent_ndims(space) : 0;
    box->elements = box->rank > 0 ? inner->H5S_get_select_npoints(space) : 0;
    if (box->elements &&
        inner->H5S_get_select_bounds(space, (hsize_t *)box->first, (hsize_t *)box->last) < 0) {
        tuner->hdf5->H5Eclear2(H5E_DEFAULT);
        box->elements = 0;
    }
    if (!box->elements)
        box->rank = 0;
    if (space && id != read->file_space)
        tuner->hdf5->H5Sclose(id);
}

/* Most datasets are read once, so describing one waits for its second read. */
static bool put_off(struct tuned_dataset *dataset, const struct box *box)
{
    if (dataset->first_read || box->elements >= MANY_ELEMENTS)
        return false;
    size_t size = box->rank * sizeof *box->first;
    struct first_read *read = dataset->first_read = malloc(sizeof *read + 2 * size);
    if (read) {
        *read = (struct first_read){box->elements, box->rank};
        memcpy(mempcpy(read->corners, box->first, size), box->last, size);
    }
    return true;
}

static void recall_first_read(struct tuned_dataset *dataset)
{
    struct first_read *read = dataset->first_read;
    if (read && dataset->reuse) {
        struct box box = {.elements = read->elements, .rank = read->rank};
        memcpy(box.first, read->corners, read->rank * sizeof *box.first);
        memcpy(box.last, read->corners + read->rank, read->rank * sizeof *box.last);
        reuse_note(dataset->reuse, &box);
    }
    free(read);
    dataset->first_read = NULL;
}

static void describe_chunks(struct tuned_dataset *dataset, const struct read *read, hid_t list)
{
    struct tuner *tuner = dataset->file->tuner;
    const struct hdf5 *hdf5 = tuner->hdf5;
    uint64_t chunk[H5S_MAX_RANK], extent[H5S_MAX_RANK];
    hid_t space = tuned_dataset_ask(dataset, read, H5VL_DATASET_GET_SPACE);
    if (space < 0)
        return;
    int rank = hdf5->H5Pget_chunk(list, H5S_MAX_RANK, (hsize_t *)chunk);
    bool matches = rank > 0 && hdf5_extent(hdf5, space, (int64_t *)extent) == rank;
    hdf5->H5Sclose(space);

    dataset->filtered = hdf5->H5Pget_nfilters(list) > 0;
    dataset->chunk_size = dataset->element_size;
    for (int i = 0; i < rank; i++)
        dataset->chunk_size *= chunk[i];
    if (matches && dataset->chunk_size &&
        budget_take(&tuner->notes, &dataset->note, reuse_size(rank, extent, chunk),
                    BUDGET_ANY_TIME))
        dataset->reuse = reuse_new(rank, extent, chunk);
}

/* References and variable-length values are tied to the opening that reads them. */
static void describe(struct tuned_dataset *dataset, const struct read *read)
{
    struct tuner *tuner = dataset->file->tuner;
    const struct hdf5 *hdf5 = tuner->hdf5;
    dataset->described = true;
    dataset->visit = dataset->file->visits;
    hid_t type = tuned_dataset_ask(dataset, read, H5VL_DATASET_GET_TYPE);
    if (type < 0)
        return;
    struct hdf5_type stored = hdf5_type(hdf5, type);
    bool is_tied = tuner->sharing.H5T_is_relocatable(hdf5->internals.H5I_object(type));
    hdf5->H5Tclose(type);
    dataset->element_size = stored.size;
    dataset->conversion = conversion_of(&stored);

    hid_t list =
        is_tied ? H5I_INVALID_HID : tuned_dataset_ask(dataset, read, H5VL_DATASET_GET_DCPL);
    if (list < 0)
        return;
    if (hdf5->H5Pget_layout(list) == H5D_CHUNKED)
        describe_chunks(dataset, read, list);
    hdf5->H5Pclose(list);
}

static void learn_own_cache(struct tuned_dataset *dataset, const struct read *read)
{
    const struct hdf5 *hdf5 = dataset->file->tuner->hdf5;
    struct reuse *reuse = dataset->reuse;
    size_t bytes = 0;
    hid_t list = tuned_dataset_ask(dataset, read, H5VL_DATASET_GET_DAPL);
    if (list >= 0) {
        hdf5->H5Pget_chunk_cache(list, NULL, &bytes, NULL);
        hdf5->H5Pclose(list);
    }
    uint64_t chunks = bytes / dataset->chunk_size;
    dataset->own_capacity = chunks < reuse->chunks ? chunks : reuse->chunks;
    dataset->cache_known = true;
    if (!dataset->twin.object)
        reuse_restart(reuse, dataset->own_capacity);
    if (!dataset->filtered && dataset->visit != dataset->file->visits)
        reuse->forgotten = reuse->loads;
    dataset->visit = dataset->file->visits;
}

/* Without a filter, a cache only pays where reads use little of the chunks that they fetch whole,
 * or fetch in crumbs. */
static bool would_pay(const struct tuned_dataset *dataset, const struct box *box, uint64_t touched)
{
    double chunks = (double)touched * (double)dataset->chunk_size;
    double used = (double)box->elements * (double)dataset->element_size;
    return dataset->filtered ||
           (used * SMALL_PART <= chunks &&
            (dataset->own_capacity || (double)dataset->requests * REQUEST_WORTH >= chunks));
}

/* Returns whether the read should find all its chunks in the cache. */
static bool follow(struct tuned_dataset *dataset, const struct read *read)
{
    struct box box;
    take_box(dataset, read, &box);
    struct reuse_verdict verdict = reuse_note(dataset->reuse, &box);
    uint64_t present = dataset->twin.object ? dataset->reuse->capacity : 0;
    if (verdict.needed > present && would_pay(dataset, &box, verdict.touched)) {
        twin_fit(dataset, read, verdict.needed);
        if (dataset->reuse && dataset->twin.object && dataset->reuse->capacity != present)
            reuse_note(dataset->reuse, &box);
    }
    return verdict.touched && !verdict.loaded;
}

static void tune_conversion(struct tuned_dataset *dataset, const struct read *read)
{
    const struct tuner *tuner = dataset->file->tuner;
    if (!tuner->sharing.H5I_object_verify(read->memory_type, H5I_DATATYPE))
        return;
    struct hdf5_type memory = hdf5_type(tuner->hdf5, read->memory_type);
    if (!conversion_is_due(&dataset->conversion, &memory))
        return;
    hid_t stored = tuned_dataset_ask(dataset, read, H5VL_DATASET_GET_TYPE);
    if (stored < 0)
        return;
    if (conversion_register(tuner->hdf5, stored, read->memory_type))
        tuner_record(dataset->file, TRACE_EVENT_TUNED_CONVERSION, read->object, 0);
    tuner->hdf5->H5Tclose(stored);
}

static void get_ready(struct tuned_dataset *dataset, const struct read *read)
{
    if (!dataset->described) {
        struct box box;
        take_box(dataset, read, &box);
        if (put_off(dataset, &box))
            return;
        describe(dataset, read);
        if (dataset->reuse && !dataset->is_cold) /* the first read filled this opening's cache */
            learn_own_cache(dataset, read);
        recall_first_read(dataset);
    }
    if (dataset->conversion.stored_size)
        tune_conversion(dataset, read);
    if (dataset->reuse && !dataset->cache_known)
        learn_own_cache(dataset, read);
}

herr_t tuned_dataset_read(struct tuned_dataset *dataset, struct read *read)
{
    struct tuner *tuner = dataset->file->tuner;
    get_ready(dataset, read);
    bool was_cold = dataset->is_cold;
    dataset->is_cold = false;

    /* Reads that the cache serves need no following, and mostly come in a row. */
    bool is_followed = dataset->reuse && (dataset->requests || was_cold);
    bool should_hit = is_followed && follow(dataset, read);
    uint64_t before = tuner->files->requests;
    herr_t status = twin_read(dataset, read) ? 0 : read_natively(tuner, read->object, read);
    dataset->requests = tuner->files->requests - before;

    if (status >= 0 && dataset->requests && dataset->reuse) {
        if (!is_followed)
            follow(dataset, read);
        else if (should_hit && !dataset->twin.object)
            reuse_restart(dataset->reuse, 0); /* the program's cache has too few slots */
    }
    budget_touch(&tuner->caches, &dataset->cache);
    return status;
}
