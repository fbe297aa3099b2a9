#include "formats/formats.h"

static Values *open_values(const Dataset *dataset, GError **error)
{
    (void)dataset;
    g_set_error(error, DAYU_ERROR, 0, "is a Zarr array, whose chunks are not decoded");
    return NULL;
}

const Format zarr_format = {
    .name = "Zarr",
    .has_datasets = true,
    .is_store = true,
    .open_values = open_values,
};
