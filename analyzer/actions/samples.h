/* The code of every cure in every library, for a made-up dataset /x in the file in.nc. */
#ifndef DAYU_ACTIONS_SAMPLES_H
#define DAYU_ACTIONS_SAMPLES_H

#include "actions/cure.h"

typedef struct {
    const char *kind; /* of action */
    const char *cure, *library;
    bool for_zarr;
    char *title, *code;
} Sample;

/* Sample, cure by cure. Free with g_array_unref(). */
GArray *samples_of_cures(void);

#endif
