/* The elements that datasets hold and that operations touch. */
#ifndef DAYU_MODEL_COVERAGE_H
#define DAYU_MODEL_COVERAGE_H

#include "model/access.h"

/* Its last known extent. One of unknown rank counts as one element, and is not exact. */
Region *region_of_dataset(const Dataset *dataset);

/* All the calls of a read or write on `dataset`. A selection that is unknown, malformed or of
 * another rank gives the whole dataset, not exact. */
Region *region_of_operation(const Operation *operation, const Dataset *dataset);
Region *region_of_selection(const char *selection, const Dataset *dataset);

void region_builder_add_operation(RegionBuilder *builder, const Operation *operation,
                                  const Dataset *dataset);

#endif
