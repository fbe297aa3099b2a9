#include "formats/formats.h"
#include "formats/hdf5/inherited.h"
#include "formats/hdf5/storage.h"
#include "formats/hdf5/values.h"

#include <string.h>
#include <unistd.h>

/* Far cheaper than letting HDF5 try each of a workflow's plain inputs. */
static bool recognise(int descriptor)
{
    char start[TRACE_HDF5_SIGNATURE_BYTES];
    return pread(descriptor, start, sizeof start, 0) == sizeof start &&
           !memcmp(start, TRACE_HDF5_SIGNATURE, sizeof start);
}

static Values *open_values(const Dataset *dataset, GError **error)
{
    /* The dataset keeps its file open, and HDF5 shares that with the next opening. */
    g_auto(Handle) file = library_open_file(dataset->file->path, NULL);
    Values *values =
        file > 0 && dataset->name
            ? hdf5_values_open(file, dataset->name, dataset->token, dataset_bytes(dataset, 1))
            : NULL;
    if (!values)
        g_set_error(error, DAYU_ERROR, 0, "could not be opened");
    return values;
}

const Format hdf5_format = {
    .name = "HDF5",
    .has_datasets = true,
    .has_links = true,
    .uses_libhdf5 = true,
    .lookahead = 512,
    .signature_mode = TRACE_MODE_HDF5,
    .recognise = recognise,
    .list = storage_visit_file,
    .inherits_attributes = hdf5_inherits_attributes,
    .open_values = open_values,
};
