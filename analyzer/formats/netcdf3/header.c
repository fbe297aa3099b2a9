#include "formats/netcdf3/header.h"

#include "formats/formats.h"
#include "region/boxes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void header_free(Header *header)
{
    g_bytes_unref(header->bytes);
    free(header->path);
    g_free(header);
}

/* A file that was written as a stream does not say how many it has. */
static void count_records(Header *header)
{
    const struct netcdf3_header *parsed = &header->parsed;
    struct netcdf3_variable variable;

    header->records = MAX(parsed->records, 0);
    for (size_t at = parsed->variables_at;
         parsed->records < 0 && netcdf3_next_variable(parsed, &at, &variable);) {
        int64_t room = header->file_size - variable.offset - variable.size;
        if (variable.has_records)
            header->records = room < 0 ? 0 : room / parsed->record_size + 1;
    }
}

Header *header_of_file(const char *path, GError **error)
{
    Header *header = g_new0(Header, 1);
    struct stat status = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const char *problem = descriptor < 0 || fstat(descriptor, &status) ? g_strerror(errno) : NULL;

    if (!problem) {
        size_t size = MIN((size_t)status.st_size, NETCDF3_MAX_HEADER);
        uint8_t *room = g_malloc(size);
        header->bytes = g_bytes_new_take(room, size);
        problem = netcdf3_read(&header->parsed, descriptor, room, size);
    }
    if (descriptor >= 0)
        close(descriptor);
    if (problem) {
        g_set_error(error, DAYU_ERROR, 0, "cannot read the netCDF-3 file %s: %s", path, problem);
        header_free(header);
        return NULL;
    }
    header->path = realpath(path, NULL);
    header->file_size = status.st_size;
    count_records(header);
    return header;
}

Header *header_of_text(const char *text, int64_t file_size, GError **error)
{
    Header *header = g_new0(Header, 1);
    header->bytes = g_uri_unescape_bytes(text, -1, NULL, NULL);
    const char *problem =
        header->bytes ? netcdf3_parse(&header->parsed, g_bytes_get_data(header->bytes, NULL),
                                      g_bytes_get_size(header->bytes))
                      : "it is not text as the tracer writes it";
    if (problem) {
        g_set_error(error, DAYU_ERROR, 0, "cannot read a netCDF-3 header in the trace: %s",
                    problem);
        header_free(header);
        return NULL;
    }
    header->file_size = file_size;
    count_records(header);
    return header;
}

Box header_extent(const Header *header, const struct netcdf3_variable *variable)
{
    Box extent = {.rank = variable->rank};
    memcpy(extent.length, variable->shape, variable->rank * sizeof *variable->shape);
    if (variable->has_records)
        extent.length[0] = header->records;
    return extent;
}

static bool is_coordinate(const struct netcdf3_variable *variable)
{
    return variable->rank == 1 && variable->axes[0].length == variable->name.length &&
           memcmp(variable->axes[0].text, variable->name.text, (size_t)variable->name.length) == 0;
}

/* Those that the file holds whole. */
static int64_t count_blocks(const Header *header, const struct netcdf3_variable *variable)
{
    int64_t wanted = variable->has_records ? header->records : 1;
    int64_t room = header->file_size - variable->offset - variable->size;
    if (!header->path)
        return wanted;
    if (room < 0)
        return 0;
    return variable->has_records ? MIN(wanted, room / header->parsed.record_size + 1) : 1;
}

static void visit_blocks(const Header *header, const struct netcdf3_variable *variable,
                         const StoredDataset *dataset, const BlockVisitor *visitor)
{
    Block block = {.file = header->path,
                   .offset = variable->offset,
                   .size = variable->size,
                   .box = dataset->extent,
                   .filters = ""};
    int64_t count = dataset->blocks;

    if (variable->has_records && visitor->takes_series) {
        block.stride = header->parsed.record_size;
        block.box.length[0] = count;
        count = 1;
    } else if (variable->has_records) {
        block.box.length[0] = 1;
    }
    block.stored = block.box;
    for (; count > 0; count--) {
        visitor->block(dataset, &block, visitor->context);
        block.offset += header->parsed.record_size;
        block.box.start[0]++;
    }
}

static void note_attribute(const struct netcdf3_attribute *attribute, void *metadata)
{
    g_autofree char *name = g_strndup(attribute->name.text, (size_t)attribute->name.length);
    ((Metadata *)metadata)->attributes |= attribute_has_meaning(name);
}

/* The tracer keeps no attributes, so there may have been some. */
static Metadata find_metadata(const Header *header)
{
    const struct netcdf3_header *parsed = &header->parsed;
    Metadata metadata = {.attributes = !header->path};
    struct netcdf3_variable variable;

    netcdf3_visit_attributes(parsed, parsed->attributes_at, note_attribute, &metadata);
    for (size_t at = parsed->variables_at;
         !metadata.attributes && netcdf3_next_variable(parsed, &at, &variable);)
        netcdf3_visit_attributes(parsed, variable.attributes_at, note_attribute, &metadata);
    return metadata;
}

void header_visit(const Header *header, const BlockVisitor *visitor)
{
    struct netcdf3_variable variable;
    int64_t token = 0;

    if (visitor->metadata)
        *visitor->metadata = find_metadata(header);
    for (size_t at = header->parsed.variables_at;
         netcdf3_next_variable(&header->parsed, &at, &variable);) {
        g_autofree char *name = g_strdup_printf("/%.*s", variable.name.length, variable.name.text);
        StoredDataset dataset = {
            .name = name,
            .token = ++token,
            .type = variable.type.name,
            .element_size = variable.type.size,
            .extent = header_extent(header, &variable),
            .layout = TRACE_LAYOUT_CONTIGUOUS,
            .is_scale = is_coordinate(&variable),
            .has_scales = variable.rank > 0,
            .blocks = count_blocks(header, &variable),
        };
        dataset.bytes = dataset.blocks * variable.size;
        if (dataset.bytes < box_size(&dataset.extent) * dataset.element_size)
            dataset.obstacles |= OBSTACLE_TRUNCATED;
        if (dataset.element_size > 1 && G_BYTE_ORDER != G_BIG_ENDIAN)
            dataset.obstacles |= OBSTACLE_BYTE_ORDER;

        bool wanted = !visitor->dataset || visitor->dataset(&dataset, visitor->context);
        if (wanted && visitor->block && dataset.blocks)
            visit_blocks(header, &variable, &dataset, visitor);
    }
}
