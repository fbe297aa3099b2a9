/* Any other file: one dataset of bytes. */
#include "formats/flat.h"
#include "formats/formats.h"

static Values *open_values(const Dataset *dataset, GError **error)
{
    Flat bytes = {.extent = {.rank = 1, .length = {dataset->file->stamp.size}}, .element_size = 1};
    return flat_values_open(dataset->file->path, &bytes, error);
}

const Format plain_format = {.name = "plain", .open_values = open_values};
