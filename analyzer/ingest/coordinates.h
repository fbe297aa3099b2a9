#ifndef DAYU_INGEST_COORDINATES_H
#define DAYU_INGEST_COORDINATES_H

#include "model/file.h"

/* See Dataset.coordinate. `is_scale`: its file says so. `has_scales`: its axes are named. */
bool is_coordinate(const Dataset *dataset, bool is_scale, bool has_scales);

#endif
