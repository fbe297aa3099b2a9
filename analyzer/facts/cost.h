/* What I/O took in this run, and what well-shaped I/O would take on the same system. A predicted
 * saving is the first less the second. */
#ifndef DAYU_FACTS_COST_H
#define DAYU_FACTS_COST_H

#include "facts/facts.h"

/* Seconds, fitted to the trace. Where it holds no example, a typical figure stands in. */
typedef struct CostModel {
    double per_call;             /* a small read or write of a dataset */
    double per_open;             /* opening and closing a dataset */
    double per_file;             /* opening and closing an HDF5 file with little in it */
    double per_chunk;            /* finding and moving one chunk, in a call that spans many */
    double per_heap_object;      /* likewise, one variable-length element */
    double per_byte[2];          /* in large requests, by action */
    double per_filtered_byte[2]; /* in large calls on compressed datasets */
} CostModel;

const CostModel *facts_costs(const Facts *facts);

/* For calls that move only what they ask for. */
double cost_of_calls(const CostModel *costs, const Dataset *dataset, int action, int64_t calls,
                     int64_t bytes);

/* The part of these requests' time that they would not take if memory served them. */
double cost_beyond_memory(Tally requests);

/* About how many different elements were read or written. */
int64_t elements_moved(const Dataset *dataset);

/* The requests of all its openings through HDF5. */
Traffic file_hdf5_traffic(const File *file);

/* 0 unless it is chunked. A chunk that sticks out of the dataset counts as far as the edge. */
int64_t chunk_bytes(const Dataset *dataset);

#endif
