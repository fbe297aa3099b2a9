/* The reads and writes that netCDF-C makes of netCDF-3 variables. It moves whole blocks, so offsets
 * cannot tell small variables apart. */
#ifndef DAYU_POSIX_NETCDF_H
#define DAYU_POSIX_NETCDF_H

#include "tracer.h"

/* Starts to record them if `caller` lies in a shared netCDF-C, and returns whether they are. It
 * moves a file's header before any values, so whoever calls this on seeing a header misses none. */
bool netcdf_watch(const void *caller, enum trace_action action);

/* The token of the variable that this thread's call to netCDF is about, or 0. */
extern PER_THREAD int64_t netcdf_token;

#endif
