/* The connector is a copy of the class beneath it, with the callbacks to observe replaced. Each of
 * those calls the original directly, so objects, info and errors stay the underlying connector's.
 */
#ifndef DAYU_VOL_CONNECTOR_H
#define DAYU_VOL_CONNECTOR_H

#include "driver/owner.h"

struct connector {
    const struct hdf5 *hdf5;
    const struct dayu_options *options;
    struct files *files;
    H5VL_class_t class, under;
    bool registered;
    bool identifies_privately; /* the objects are the native connector's, and internals known */
    bool over_pass_through;

    /* By the underlying connector's pointer. */
    struct table open_files, datasets, attributes;
};

extern struct connector connectors[HDF5_MAX_COPIES];

/* In a callback: the connector of the library that called it. */
#define CALLING_CONNECTOR() (&connectors[HDF5_CALLER()])

/* Each replaces the callbacks of one kind of object. */
void observe_files(H5VL_class_t *class);
void observe_datasets(H5VL_class_t *class);
void observe_transfers(H5VL_class_t *class);
void observe_attributes(H5VL_class_t *class);
void observe_links(H5VL_class_t *class);
void observe_copies(H5VL_class_t *class);
void observe_upkeep(H5VL_class_t *class);

/* Takes the status of a question that the connector asked for itself. A failure leaves nothing on
 * the program's error stack. */
static inline bool answered(const struct connector *connector, herr_t status)
{
    if (status < 0)
        connector->hdf5->H5Eclear2(H5E_DEFAULT);
    return status >= 0;
}

/* Returns the activity to restore afterwards: filters and conversions may call HDF5 in turn. */
static inline struct activity *set_activity(struct connector *connector, struct activity *activity)
{
    struct activity *outer = connector->files->activity;
    connector->files->activity = activity;
    return outer;
}

#endif
