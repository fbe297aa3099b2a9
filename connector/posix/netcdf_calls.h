/* Turns netCDF's calls into dataset and operation rows. For use inside the tracer. */
#ifndef DAYU_POSIX_NETCDF_CALLS_H
#define DAYU_POSIX_NETCDF_CALLS_H

#include "tracer.h"

#include <stddef.h>

extern struct netcdf_library {
    const struct dayu_options *options;
    int (*inq_path)(int file, size_t *length, char *path);
    int (*inq_format_extended)(int file, int *format, int *mode);
    int (*inq_var)(int file, int variable, char *name, int *type, int *rank, int *dimensions,
                   int *attributes);
    int (*inq_dimlen)(int file, int dimension, size_t *length);
} netcdf;

struct netcdf_call {
    enum trace_action action;
    int file, variable, memory_type;
    const size_t *start, *count;
    const ptrdiff_t *stride;
    const void *values;
    bool counts;
    int64_t began;
};

/* For a call that has just succeeded. */
void netcdf_record_call(const struct netcdf_call *call);

/* For a file that is about to be closed. */
void netcdf_forget_file(int file);

#endif
