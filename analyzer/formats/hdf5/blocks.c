/* The blocks of all the datasets of an HDF5 file. */
#include "formats/hdf5/storage.h"
#include "region/boxes.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path;
    const BlockVisitor *visitor;
    StoredDataset dataset;
    int64_t covered; /* elements */
} Survey;

static bool type_is_swapped(hid_t type)
{
    H5T_class_t class = H5Tget_class(type);
    bool number =
        class == H5T_INTEGER || class == H5T_FLOAT || class == H5T_BITFIELD || class == H5T_ENUM;
    return number && H5Tget_size(type) > 1 && H5Tget_order(type) != H5Tget_order(H5T_NATIVE_INT);
}

static unsigned type_obstacles(hid_t type)
{
    return (type_contains(type, type_is_swapped) ? OBSTACLE_BYTE_ORDER : 0) |
           (type_contains(type, type_is_variable) ? OBSTACLE_VARIABLE : 0) |
           (type_contains(type, type_is_reference) ? OBSTACLE_REFERENCES : 0);
}

static void count_block(const Block *block, void *context)
{
    Survey *survey = context;
    survey->dataset.blocks++;
    survey->dataset.bytes += block->size;
    survey->covered += box_size(&block->box);
}

static void report_block(const Block *block, void *context)
{
    const Survey *survey = context;
    survey->visitor->block(&survey->dataset, block, survey->visitor->context);
}

static unsigned survey_storage(Survey *survey, hid_t dataset)
{
    g_auto(Handle) space = H5Dget_space(dataset);
    if (!library_extent(space, &survey->dataset.extent))
        return 0;
    unsigned obstacles = storage_list(dataset, survey->path, &(BlockSink){count_block, survey, 0});
    int64_t elements = box_size(&survey->dataset.extent);
    if (survey->covered > elements)
        return obstacles | OBSTACLE_IRREGULAR;
    bool explained = obstacles & ~OBSTACLE_FILTERS;
    return survey->covered < elements && !explained ? obstacles | OBSTACLE_UNALLOCATED : obstacles;
}

static herr_t visit_object(hid_t root, const char *name, const H5O_info2_t *info, void *context)
{
    if (info->type != H5O_TYPE_DATASET)
        return H5_ITER_CONT;
    Survey *survey = context;
    const BlockVisitor *visitor = survey->visitor;
    g_autofree char *full_name = g_strconcat("/", name, NULL);
    g_auto(Handle) dataset = H5Dopen2(root, name, H5P_DEFAULT);
    g_auto(Handle) creation = H5Dget_create_plist(dataset);
    g_auto(Handle) type = H5Dget_type(dataset);
    g_autofree char *type_name = storage_type_name(type);
    survey->covered = 0;
    survey->dataset = (StoredDataset){.name = full_name,
                                      .token = library_token(dataset),
                                      .type = type_name,
                                      .element_size = (int64_t)H5Tget_size(type),
                                      .layout = storage_layout(creation)};
    if (visitor->skip_virtual && survey->dataset.layout == TRACE_LAYOUT_VIRTUAL)
        return H5_ITER_CONT;
    survey->dataset.obstacles =
        creation < 0 ? OBSTACLE_DAMAGED : type_obstacles(type) | survey_storage(survey, dataset);

    bool wanted = !visitor->dataset || visitor->dataset(&survey->dataset, visitor->context);
    if (wanted && visitor->block && survey->dataset.blocks)
        storage_list(dataset, survey->path, &(BlockSink){report_block, survey, 0});
    return H5_ITER_CONT;
}

bool storage_visit_file(const char *path, const BlockVisitor *visitor, GError **error)
{
    g_auto(Handle) file = library_open_file(path, error);
    if (file < 0)
        return false;
    char resolved[PATH_MAX];
    Survey survey = {.path = realpath(path, resolved) ? resolved : path, .visitor = visitor};
    if (H5Ovisit3(file, H5_INDEX_NAME, H5_ITER_INC, visit_object, &survey, H5O_INFO_BASIC) < 0)
        return library_fail(error, "cannot list the datasets of %s", path);
    return true;
}
