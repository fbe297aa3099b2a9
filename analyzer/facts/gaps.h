/* The time that libraries spend around the calls that the trace times: h5py builds a selection,
 * xarray decodes a file, Zarr unpacks a chunk. It lies in the gaps between a process's calls, and
 * so does the program's own computing. A gap that is about what the library typically needs counts
 * whole; of a longer one, only that typical time counts. */
#ifndef DAYU_FACTS_GAPS_H
#define DAYU_FACTS_GAPS_H

#include "facts/facts.h"

/* In seconds. */
typedef struct {
    double opening; /* around opening a dataset */
    double filter;  /* Zarr's codecs */
    double rest;
} Around;

Around around_transfers(const Facts *facts, const Access *access, int action);
double around_opening(const Facts *facts, const Opening *opening);

/* All of both kinds, summed over its processes. */
double around_step(const Facts *facts, const Step *step);

#endif
