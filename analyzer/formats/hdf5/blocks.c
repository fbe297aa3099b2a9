/* The blocks of all the datasets of an HDF5 file. */
#include "formats/formats.h"
#include "formats/hdf5/storage.h"
#include "region/boxes.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path;
    const BlockVisitor *visitor;
    StoredDataset dataset;
    Metadata metadata;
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

static herr_t note_attribute(hid_t object, const char *name, const H5A_info_t *info, void *context)
{
    (void)object;
    Survey *survey = context;
    survey->dataset.is_scale |=
        g_str_equal(name, "REFERENCE_LIST") ||
        (g_str_equal(name, "CLASS") && info->data_size == sizeof "DIMENSION_SCALE");
    survey->dataset.has_scales |= g_str_equal(name, "DIMENSION_LIST");
    survey->metadata.attributes |= attribute_has_meaning(name);
    return H5_ITER_CONT;
}

static herr_t note_link(hid_t root, const char *name, const H5L_info2_t *info, void *context)
{
    (void)root, (void)name;
    ((Survey *)context)->metadata.values |= info->type != H5L_TYPE_HARD;
    return H5_ITER_CONT;
}

/* netCDF gives a dimension without coordinates a dataset that it never writes. */
static bool lies_in_metadata(const StoredDataset *dataset)
{
    return dataset->layout == TRACE_LAYOUT_VIRTUAL || (!dataset->blocks && !dataset->is_scale);
}

static herr_t visit_object(hid_t root, const char *name, const H5O_info2_t *info, void *context)
{
    Survey *survey = context;
    const BlockVisitor *visitor = survey->visitor;
    survey->dataset = (StoredDataset){0};
    if (visitor->metadata)
        H5Aiterate_by_name(root, name, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, note_attribute, survey,
                           H5P_DEFAULT);
    if (info->type != H5O_TYPE_DATASET)
        return H5_ITER_CONT;
    g_autofree char *full_name = g_strconcat("/", name, NULL);
    g_auto(Handle) dataset = H5Dopen2(root, name, H5P_DEFAULT);
    g_auto(Handle) creation = H5Dget_create_plist(dataset);
    g_auto(Handle) type = H5Dget_type(dataset);
    g_autofree char *type_name = storage_type_name(type);
    survey->covered = 0;
    survey->dataset.name = full_name;
    survey->dataset.token = library_token(dataset);
    survey->dataset.type = type_name;
    survey->dataset.element_size = (int64_t)H5Tget_size(type);
    survey->dataset.layout = storage_layout(creation);
    bool skipped = visitor->skip_virtual && survey->dataset.layout == TRACE_LAYOUT_VIRTUAL;
    if (!skipped)
        survey->dataset.obstacles = creation < 0
                                        ? OBSTACLE_DAMAGED
                                        : type_obstacles(type) | survey_storage(survey, dataset);
    survey->metadata.values |= lies_in_metadata(&survey->dataset);
    if (skipped)
        return H5_ITER_CONT;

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
    if (visitor->metadata) {
        H5Lvisit2(file, H5_INDEX_NAME, H5_ITER_NATIVE, note_link, &survey);
        *visitor->metadata = survey.metadata;
    }
    return true;
}
