/* What programs, libraries and data files are, told by their bytes. */
#ifndef DAYU_DOCTOR_CONTENTS_H
#define DAYU_DOCTOR_CONTENTS_H

#include "base/base.h"

typedef struct {
    unsigned major, minor, release; /* of the HDF5 that it is or holds; all 0: none */
    bool is_hdf5;                   /* the shared library itself */
    bool sets_connector;            /* it is a user of HDF5, and names H5Pset_vol */
} Code;

/* Each file is read once; the answer lasts as long as the process. */
const Code *code_in(const char *path);

/* By its signature, which may follow a user block. */
bool is_hdf5_file(const char *path);

#endif
