#ifndef DAYU_FORMATS_NETCDF3_ATTRIBUTES_H
#define DAYU_FORMATS_NETCDF3_ATTRIBUTES_H

#include <stdbool.h>

/* By the files' paths; see attributes_are_inherited(). */
bool netcdf3_inherits_attributes(const char *copy, const char *source);

#endif
