/* Where the time of an access or an opening went. */
#ifndef DAYU_FACTS_SPENT_H
#define DAYU_FACTS_SPENT_H

#include "facts/facts.h"

typedef enum {
    WORK_OPENING, /* and closing; for a file also its groups, attributes and flushes */
    WORK_STORAGE, /* inside the system's calls */
    WORK_FILTER,  /* unpacking, or packing */
    WORK_CONVERSION,
    WORK_HDF5,   /* its other work: selections, the index of chunks, copying */
    WORK_AROUND, /* the work of h5py, netCDF, xarray or Zarr around the calls */
    KINDS_OF_WORK
} Work;

typedef struct {
    double of[KINDS_OF_WORK], total; /* seconds */
    double inferred; /* of the total: taken from the gaps between calls, and not timed */
} Spent;

/* Opening and closing the dataset go with access_main_action(), and resizing with the writes. */
Spent spent_on_transfers(const Facts *facts, const Access *access, int action);

Spent spent_on_opening(const Facts *facts, const Opening *opening);

/* What `seconds` of an access's timed calls come to with the library's work around them. */
double spent_with_around(const Facts *facts, const Access *access, int action, double seconds);

void spent_add(Spent *sum, const Spent *more);
Work spent_largest(const Spent *spent);

/* What the layout decides: all but opening, conversion and the library around the calls. */
static inline double spent_on_chunks(const Spent *spent)
{
    return spent->of[WORK_STORAGE] + spent->of[WORK_FILTER] + spent->of[WORK_HDF5];
}

/* A word, as in the JSON report. */
const char *work_name(Work work);

#endif
