/* What the parts of tuning share. The program's own files and datasets are opened and closed as it
 * asks, with its own property lists. Beside them tuning has hidden openings, which have no ids: a
 * keeper of the file, and a twin of each dataset that needs a larger cache. */
#ifndef DAYU_TUNE_TUNER_H
#define DAYU_TUNE_TUNER_H

#include "budget.h"
#include "conversion.h"
#include "reuse.h"
#include "stamp.h"

#include "driver/files.h"
#include "hdf5/sharing.h"

#include <sys/queue.h>
#include <time.h>

/* One for each copy of HDF5. */
struct tuner {
    const struct hdf5 *hdf5;
    struct files *files;
    struct hdf5_sharing sharing;
    H5VL_class_t native;
    struct budget notes;  /* what is known of files and datasets */
    struct budget caches; /* twins and parked files */
    bool started;         /* HDF5 will say when it closes */
    bool stopped;         /* it has said so */
    unsigned announced;   /* the trace's epoch, plus 1, in which it was told of tuning */

    struct table by_inode, by_number; /* to files; by number only while the program has them open */
    struct table file_of, dataset_of; /* by the program's object */

    /* The program's call to open a file for reading, while it lasts. */
    struct file_request {
        const char *name;
        hid_t access_list;
        int64_t began;
        const H5FD_t *locked;
        struct tuned_file *revived;
    } * request;
    const H5FD_class_t *driver; /* sec2, as it was */
};

/* One state of a file that was opened for reading. A change of the file ends it. */
struct tuned_file {
    struct tuner *tuner;
    struct holding note, parking;
    struct stamp stamp;
    int64_t settled;       /* from this time on, any write changes the stamp */
    uint64_t visits;       /* a visit lasts while the program has anything in the file open */
    struct table datasets; /* by token */
    LIST_HEAD(, tuned_dataset) twinned;
    void *keeper;

    /* Of the present visit. */
    int users; /* the program's objects that are known to be open */
    struct open_file *opening;
    unsigned long number;
    bool lasting; /* what it reads holds for as long as the stamp does */
    bool given_up;

    /* How the keeper's file was opened, if it may be parked. */
    bool may_park, locked;
    char *path;
    hid_t access_list;
    H5FD_t *parked; /* its driver's handle, which has no descriptor */
    off_t position;
};

/* A dataset's box, kept until the dataset is described. */
struct first_read {
    uint64_t elements;
    int rank;
    uint64_t corners[];
};

struct tuned_dataset {
    struct tuned_file *file;
    struct holding note, cache;
    int64_t token;
    int users;
    bool described;
    bool filtered;
    bool said_short;
    bool is_cold;      /* the next read is the first of an opening */
    bool cache_known;  /* that of the program's present opening */
    uint64_t requests; /* that the last read made */
    struct first_read *first_read;
    struct conversion conversion;

    struct reuse *reuse; /* NULL: no cache would help */
    uint64_t visit;
    size_t element_size, chunk_size;
    uint64_t own_capacity; /* of the program's cache, in chunks */
    struct hdf5_twin twin;
    LIST_ENTRY(tuned_dataset) link;
};

extern struct tuner tuners[HDF5_MAX_COPIES];
#define CALLING_TUNER() (&tuners[HDF5_CALLER()])

/* Tells the trace. `object` is the program's dataset, or NULL. */
void tuner_record(struct tuned_file *file, enum trace_event_kind kind, void *object, size_t number);

/* Returns whether files may be tuned: HDF5 is not closing, and will say when it does. */
bool tuner_start(struct tuner *tuner);

int64_t tuner_clock(clockid_t clock);

/* files.c */

/* Counts one more user of the object's file; `request` is NULL unless it opened the file. Returns
 * NULL if that is not to be tuned. */
struct tuned_file *tuned_file_join(struct tuner *tuner, const struct hdf5_identity *identity,
                                   const struct file_request *request);
/* After the object's close. The last user parks the file or lets it close. Makes no public call. */
void tuned_file_leave(struct tuned_file *file);

/* A file that has changed is given up for the rest of the visit. */
bool tuned_file_is_unchanged(struct tuned_file *file);

/* Makes sure that there is a keeper. `object` is the program's opening of the file. */
bool tuned_file_keep(struct tuned_file *file, void *object);

/* Closes the hidden openings. Fails only if a parked file cannot get a descriptor to close. */
bool tuned_file_release(struct tuned_file *file);
void tuned_file_give_up(struct tuned_file *file);
bool tuned_file_forget(struct tuned_file *file);
struct tuned_file *tuned_file_find(struct tuner *tuner, const struct stamp *stamp);

/* parking.c */

/* After the program has opened a file that it had opened before: prepares to park it. */
void parking_prepare(struct tuned_file *file, void *object, const struct file_request *request);

/* Parks a file that only its keeper has open, if that is safe and there is room. */
bool parking_begin(struct tuned_file *file);

/* Gives a parked file a descriptor that is only good for closing. */
bool parking_end(struct tuned_file *file);

/* Lets the driver's class tell of locks, and hide parked files. */
void parking_hook(struct tuner *tuner, const struct open_file *opening);

/* datasets.c */

struct tuned_dataset *tuned_dataset_join(struct tuned_file *file, int64_t token);
void tuned_dataset_leave(struct tuned_dataset *dataset);
void tuned_datasets_forget(struct tuned_file *file);

struct read {
    void *object; /* the program's */
    hid_t memory_type, memory_space, file_space, transfer_list;
    void *buffer;
};
herr_t tuned_dataset_read(struct tuned_dataset *dataset, struct read *read);

/* Asks the program's opening. Returns an id to close, or a negative one. */
hid_t tuned_dataset_ask(const struct tuned_dataset *dataset, const struct read *read,
                        H5VL_dataset_get_t what);

static inline herr_t read_natively(const struct tuner *tuner, void *object, struct read *read)
{
    return tuner->native.dataset_cls.read(1, &object, &read->memory_type, &read->memory_space,
                                          &read->file_space, read->transfer_list, &read->buffer,
                                          NULL);
}

/* twin.c */

/* Gives the dataset a twin whose cache holds at least `needed` chunks, if there is room. */
void twin_fit(struct tuned_dataset *dataset, const struct read *read, uint64_t needed);

/* Returns false if the program's own dataset has to do the read. */
bool twin_read(struct tuned_dataset *dataset, struct read *read);
void twin_close(struct tuned_dataset *dataset);

#endif
