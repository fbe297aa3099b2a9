/* What libraries, filters and conversions typically cost, in seconds. These figures only divide up
 * and bound times that were measured. bench/typical_costs.py measures them. */
#ifndef DAYU_FACTS_TYPICAL_H
#define DAYU_FACTS_TYPICAL_H

#include "model/workflow.h"

/* A library's own work around the calls that the trace times. */
typedef struct {
    double file;    /* opening and closing one */
    double dataset; /* likewise */
    double lookup;  /* of a group or an attribute */
    double call[2]; /* by action */
    double piece;   /* each part of a selection that is a list */
    double byte;    /* masking, scaling and copying */
    bool opens_all; /* it opens a file's datasets with the file */
} Overheads;

const Overheads *overheads_of_opening(const Opening *opening);
const Overheads *overheads_of_access(const Access *access);

/* How many of h5py's calls one of this library's is worth; at least 1. */
double access_call_weight(const Access *access);

/* For each byte, as it is in memory, that passes through all the dataset's filters. */
double typical_filtering(const Dataset *dataset, int action);

/* The name of its dearest filter if others pack about as well in a fraction of the time, or NULL.
 */
const char *slow_filter(const Dataset *dataset);

/* For each element; 0 if HDF5 converted none. */
double typical_conversion(const Access *access);

/* Whether HDF5 has no routine for this pair of types, and converts them bit by bit. */
bool converts_in_software(const Access *access);

#endif
