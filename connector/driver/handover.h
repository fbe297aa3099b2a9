/* For a driver's handle that outlives the program's opening, as under --tune. The trace goes on
 * showing each of the program's openings. */
#ifndef DAYU_DRIVER_HANDOVER_H
#define DAYU_DRIVER_HANDOVER_H

#include "files.h"

/* Ends the opening's row. Call it before the descriptor is closed. */
void handover_suspend(struct files *files, struct open_file *file);

/* The suspended handle `kept`, now with `descriptor`, takes the place of `opened`, which HDF5 is
 * about to close unused. */
void handover_resume(struct files *files, H5FD_t *kept, H5FD_t *opened, int descriptor);

#endif
