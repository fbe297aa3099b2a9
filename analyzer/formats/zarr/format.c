#include "formats/formats.h"
#include "formats/zarr/inherited.h"
#include "formats/zarr/values.h"

static Values *open_values(const Dataset *dataset, GError **error)
{
    g_autofree char *folder = g_build_filename(dataset->file->path, dataset->name, NULL);
    return zarr_values_open(folder, error);
}

const Format zarr_format = {
    .name = "Zarr",
    .has_datasets = true,
    .is_store = true,
    .open_values = open_values,
    .inherits_attributes = zarr_inherits_attributes,
};
