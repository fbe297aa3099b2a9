/* Open datasets, their rows, and their operations. */
#ifndef DAYU_VOL_DATASET_H
#define DAYU_VOL_DATASET_H

#include "place.h"

#include "hdf5/selection.h"
#include "record/runs.h"

/* What all the handles of one dataset share. */
struct dataset_object {
    int holders;
    int rank;     /* -1: not known yet */
    bool is_null; /* has no elements, not even a scalar's one */
    struct dayu_operations transfers, resizes;
    int64_t extent[TRACE_MAX_RANK];
    struct variety call_variety; /* of the last transfer's values */
};

/* One opening. Its row waits for the first operation, or for the close: most of the cost of a row
 * is the description, which a dataset that moves no data does without. */
struct dataset {
    void *object; /* the underlying connector's */
    struct place place;
    struct dataset_object *shared;
    int64_t opened, busy;
    int32_t stack;
    bool created;
    bool unnamed; /* reached by token or reference, so HDF5 has no path for it */
    pid_t pid;    /* that opened it */

    struct trace_dataset *row;
    int32_t id;
    unsigned epoch;
    bool has_row;
    struct virtual_layout *virtual; /* NULL until a virtual dataset's first transfer */

    /* From the description. */
    enum trace_layout layout;
    bool variable;
    bool lacks_address;
    int64_t address;
    int64_t fixed_size; /* of an element, without its variable-length parts */
    int members;        /* of a compound type; else 0 */
    int32_t type_code;  /* see describe_type_code() */
    hid_t last_memory_type;
    int chunk_rank;
    int64_t chunk[TRACE_MAX_RANK];
};

/* The ids that describe a dataset as it is created. */
struct creation {
    hid_t type, space, list;
};

/* Starts to track `object`. NULL if that cannot be done. */
struct dataset *dataset_new(struct connector *connector, void *object, hid_t transfer_list,
                            enum place_detail naming);
void dataset_free(struct connector *connector, struct dataset *dataset);

/* Also finds a dataset that HDF5 opened behind the connector, as it does to refresh one. */
struct dataset *dataset_find(struct connector *connector, void *object, hid_t transfer_list);

/* Returns an id to close, or a negative one. All these answers are one id. */
hid_t dataset_ask(struct connector *connector, struct dataset *dataset, H5VL_dataset_get_t what,
                  hid_t transfer_list);

/* Writes the described row, and again in each new epoch. `creation` may be NULL. Returns its id. */
int32_t dataset_describe(struct connector *connector, struct dataset *dataset,
                         const struct creation *creation, hid_t transfer_list);

static inline int32_t dataset_id(struct connector *connector, struct dataset *dataset,
                                 hid_t transfer_list)
{
    if (dataset->has_row && dataset->epoch == dayu_record_epoch)
        return dataset->id;
    return dataset_describe(connector, dataset, NULL, transfer_list);
}

/* Appends `row`, after filling in all but the description. */
void dataset_append(struct connector *connector, struct dataset *dataset,
                    struct trace_dataset *row);

/* Stores the address of contiguous data, which HDF5 allocates at the first write. */
void dataset_update_address(struct connector *connector, struct dataset *dataset,
                            hid_t transfer_list);

/* Stores the type of a transfer's buffer, if HDF5 has to convert to or from it. */
void dataset_note_memory_type(struct connector *connector, struct dataset *dataset, hid_t type);

/* Whether the byte at `offset` of the file is known to be the dataset's. */
bool dataset_holds_offset(const struct dataset *dataset, int64_t offset);

/* After a refresh, another process may have changed it. Takes NULL. */
void dataset_forget_extent(struct dataset *dataset);

void dataset_take_extent(struct connector *connector, struct dataset *dataset, hid_t space);

/* Makes sure that the extent is known. */
bool dataset_has_extent(struct connector *connector, struct dataset *dataset, hid_t transfer_list);

void dataset_select_all(struct connector *connector, struct dataset *dataset, hid_t transfer_list,
                        struct selection *selection);

/* The number of elements if the type has variable-length parts, and else 0. Writes no row. */
int64_t dataset_variable_elements(struct connector *connector, struct dataset *dataset,
                                  hid_t transfer_list);

/* Records one call, by extending the dataset's run if it can. `call` has its dataset, action,
 * route, source, time, busy and bytes. */
void operation_record(struct connector *connector, struct dataset *dataset,
                      struct trace_operation *call, const struct selection *selection);

/* Records that the dataset, whose extent is known, has come to have `extent`. */
void operation_record_resize(struct connector *connector, struct dataset *dataset,
                             struct trace_operation *call, const int64_t *extent);

#endif
