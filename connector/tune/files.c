/* The files that the program reads, from one visit to the next. */
#include "tuner.h"

#include <stdlib.h>
#include <string.h>

#define NOTE_SIZE (sizeof(struct tuned_file) + 512) /* with its tables */

static uint64_t key_of(const struct stamp *stamp)
{
    return (stamp->inode * 2 + 1) ^ (stamp->device << 40);
}

struct tuned_file *tuned_file_find(struct tuner *tuner, const struct stamp *stamp)
{
    return table_get(&tuner->by_inode, key_of(stamp));
}

bool tuned_file_release(struct tuned_file *file)
{
    if (file->parked && !parking_end(file))
        return false;
    while (!LIST_EMPTY(&file->twinned))
        twin_close(LIST_FIRST(&file->twinned));
    if (file->keeper)
        file->tuner->native.file_cls.close(file->keeper, H5P_DEFAULT, NULL);
    file->keeper = NULL;
    file->may_park = false;
    budget_return(&file->tuner->caches, &file->parking);
    return true;
}

void tuned_file_give_up(struct tuned_file *file)
{
    tuned_file_release(file);
    file->given_up = true;
    file->lasting = false;
}

bool tuned_file_forget(struct tuned_file *file)
{
    struct tuner *tuner = file->tuner;
    if (!tuned_file_release(file))
        return false;
    tuned_datasets_forget(file);
    file_release(tuner->files, file->opening);
    if (file->access_list > 0)
        tuner->hdf5->H5Pclose(file->access_list);
    table_remove(&tuner->by_inode, key_of(&file->stamp));
    budget_return(&tuner->notes, &file->note);
    free(file->path);
    free(file);
    return true;
}

static void release_note(struct holding *note)
{
    tuned_file_forget(HOLDER(note, struct tuned_file, note));
}

static void release_parking(struct holding *parking)
{
    tuned_file_release(HOLDER(parking, struct tuned_file, parking));
}

static struct tuned_file *make(struct tuner *tuner, const struct stamp *stamp,
                               const struct open_file *opening)
{
    struct tuned_file *file = calloc(1, sizeof *file);
    if (!file)
        return NULL;
    bool is_local = opening->row && opening->epoch == dayu_record_epoch &&
                    (opening->row->mode & TRACE_MODE_LOCAL);
    file->tuner = tuner;
    file->stamp = *stamp;
    file->settled = stamp_unsettled_for(stamp, tuner_clock(CLOCK_REALTIME), is_local);
    file->settled += tuner_clock(CLOCK_MONOTONIC);
    file->note.release = release_note;
    file->parking.release = release_parking;
    if (budget_take(&tuner->notes, &file->note, NOTE_SIZE, BUDGET_ANY_TIME) &&
        table_put(&tuner->by_inode, key_of(stamp), file))
        return file;
    budget_return(&tuner->notes, &file->note);
    free(file);
    return NULL;
}

/* Leaves out writers, SWMR, MPI and every other driver. Evicting one opening's metadata at its
 * close would fail beside a twin. */
static bool may_tune(struct tuner *tuner, const struct open_file *opening, void *object)
{
    if (!opening || opening->mode != TRACE_MODE_READ || opening->whole || opening->descriptor < 0 ||
        strcmp(opening->driver->name, "sec2") != 0)
        return false;
    unsigned intent = HDF5_READ_WRITE;
    H5VL_file_get_args_t question = {H5VL_FILE_GET_INTENT, {.get_intent = {&intent}}};
    tuner->native.file_cls.get(object, &question, H5P_DEFAULT, NULL);
    return !intent && !tuner->sharing.H5F_get_evict_on_close(object);
}

static struct tuned_file *find_or_make(struct tuner *tuner, struct open_file *opening)
{
    struct stamp stamp;
    if (!stamp_take(opening->descriptor, &stamp))
        return NULL;
    struct tuned_file *file = tuned_file_find(tuner, &stamp);
    if (file && !file->users && stamp_equal(&file->stamp, &stamp))
        return tuned_file_release(file) ? file : NULL; /* if parked, it was opened another way */
    if (file && (file->users || !tuned_file_forget(file)))
        return NULL;
    parking_hook(tuner, opening);
    return make(tuner, &stamp, opening);
}

static struct tuned_file *begin_visit(struct tuner *tuner, const struct hdf5_identity *identity,
                                      const struct file_request *request)
{
    struct open_file *opening = file_find(tuner->files, identity->file_number);
    struct tuned_file *revived = request ? request->revived : NULL, *file = revived;
    if (!file && may_tune(tuner, opening, identity->file) && tuner_start(tuner))
        file = find_or_make(tuner, opening);
    if (!file || !table_put(&tuner->by_number, identity->file_number, file))
        return NULL;

    budget_pin(&tuner->notes, &file->note);
    budget_pin(&tuner->caches, &file->parking);
    file->opening = file_hold(opening);
    file->number = identity->file_number;
    file->given_up = false;
    file->visits++;
    if (revived) {
        tuner_record(file, TRACE_EVENT_TUNED_OPENING, NULL, 0);
        return file;
    }
    /* Another opening may have read the file before it settled. */
    file->lasting = request && request->began >= file->settled &&
                    tuner->sharing.H5F_get_nrefs(identity->file) == 1;
    if (file->lasting && file->visits > 1)
        parking_prepare(file, identity->file, request);
    return file;
}

struct tuned_file *tuned_file_join(struct tuner *tuner, const struct hdf5_identity *identity,
                                   const struct file_request *request)
{
    struct tuned_file *file = table_get(&tuner->by_number, identity->file_number);
    if (!file)
        file = begin_visit(tuner, identity, request);
    if (file)
        file->users++;
    return file;
}

void tuned_file_leave(struct tuned_file *file)
{
    struct tuner *tuner = file->tuner;
    if (--file->users)
        return;
    if (!parking_begin(file)) {
        tuned_file_release(file);
        /* The second visit needs what the first has read. Later, that would only call for twins
         * that cannot be kept. */
        if (!file->lasting || file->visits > 1)
            tuned_datasets_forget(file);
    }
    table_remove(&tuner->by_number, file->number);
    file_release(tuner->files, file->opening);
    file->opening = NULL;
    budget_touch(&tuner->notes, &file->note);
    budget_touch(&tuner->caches, &file->parking);
}

bool tuned_file_is_unchanged(struct tuned_file *file)
{
    struct stamp stamp;
    if (!file->given_up &&
        !(stamp_take(file->opening->descriptor, &stamp) && stamp_equal(&stamp, &file->stamp)))
        tuned_file_give_up(file);
    return !file->given_up;
}

bool tuned_file_keep(struct tuned_file *file, void *object)
{
    H5VL_file_specific_args_t reopen = {H5VL_FILE_REOPEN, {.reopen = {&file->keeper}}};
    if (!file->keeper &&
        file->tuner->native.file_cls.specific(object, &reopen, H5P_DEFAULT, NULL) < 0)
        file->tuner->hdf5->H5Eclear2(H5E_DEFAULT);
    return file->keeper;
}
