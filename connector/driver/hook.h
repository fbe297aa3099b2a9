/* Sees HDF5's low-level I/O by replacing callbacks in its own copy of each driver's class. A driver
 * of ours, put into the access list, would break split files and files that are reached twice. */
#ifndef DAYU_DRIVER_HOOK_H
#define DAYU_DRIVER_HOOK_H

#include "files.h"

/* Hooks the drivers that were registered since the last call. Does nothing without internals. */
void hook_drivers(struct files *files);

/* For the hook's own callbacks: the class as it was, and the file if its opening was seen. */
const H5FD_class_t *hook_original(struct files *files, const H5FD_t *handle,
                                  struct open_file **file);

/* Replaces the callbacks that move data. */
void hook_requests(H5FD_class_t *class);

/* Makes a file's path independent of the working directory. */
void hook_pin_path(struct open_file *file);

#endif
