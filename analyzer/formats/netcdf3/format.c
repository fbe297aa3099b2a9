#include "formats/flat.h"
#include "formats/formats.h"
#include "formats/netcdf3/attributes.h"
#include "formats/netcdf3/header.h"

#include <unistd.h>

static bool recognise(int descriptor)
{
    char start[NETCDF3_SIGNATURE_BYTES];
    return pread(descriptor, start, sizeof start, 0) == sizeof start &&
           netcdf3_has_signature(start);
}

static bool list(const char *path, const BlockVisitor *visitor, GError **error)
{
    g_autoptr(Header) header = header_of_file(path, error);
    if (header)
        header_visit(header, visitor);
    return header != NULL;
}

static bool list_kept(const char *text, int64_t file_size, const BlockVisitor *visitor,
                      GError **error)
{
    g_autoptr(Header) header = header_of_text(text, file_size, error);
    if (header)
        header_visit(header, visitor);
    return header != NULL;
}

static Values *open_values(const Dataset *dataset, GError **error)
{
    g_autoptr(Header) header = header_of_file(dataset->file->path, NULL);
    struct netcdf3_variable variable;
    int64_t token = 0;

    for (size_t at = header ? header->parsed.variables_at : 0;
         header && netcdf3_next_variable(&header->parsed, &at, &variable);) {
        if (++token != dataset->token)
            continue;
        Flat flat = {.extent = header_extent(header, &variable),
                     .offset = variable.offset,
                     .element_size = variable.type.size,
                     .stride = variable.has_records ? header->parsed.record_size : 0,
                     .swapped = G_BYTE_ORDER != G_BIG_ENDIAN};
        return flat_values_open(dataset->file->path, &flat, error);
    }
    g_set_error(error, DAYU_ERROR, 0, "could not be opened");
    return NULL;
}

const Format netcdf3_format = {
    .name = "netCDF-3",
    .has_datasets = true,
    .moves_blocks = true,
    .signature_mode = TRACE_MODE_NETCDF3,
    .recognise = recognise,
    .list = list,
    .list_kept = list_kept,
    .inherits_attributes = netcdf3_inherits_attributes,
    .open_values = open_values,
};
