/* `dayu-run --tune`: makes repeated reading faster, and changes nothing that a program can see.
 * docs/tuning.md says how. Like the tracer above it, this layer replaces callbacks in a copy of the
 * class beneath, so that without the option none of it runs. */
#ifndef DAYU_TUNE_TUNE_H
#define DAYU_TUNE_TUNE_H

#include "driver/files.h"

/* Puts the layer into `class`, to hold at most `memory` bytes in the process; or warns why not. */
void tune_class(struct files *files, size_t memory, H5VL_class_t *class);

#endif
