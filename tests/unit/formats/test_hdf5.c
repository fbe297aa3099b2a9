/* The reader of HDF5 files, on one that the library makes here, and that of any other file. */
#include "formats/hdf5/library.h"
#include "samples.h"

static const int32_t counted[8] = {0, 1, 2, 3, 4, 5, 6, 7};

static void add_dataset(hid_t file, const char *name, hid_t type, hsize_t chunk)
{
    g_auto(Handle) space = H5Screate_simple(1, &(hsize_t){G_N_ELEMENTS(counted)}, NULL);
    g_auto(Handle) creation = H5Pcreate(H5P_DATASET_CREATE);
    if (chunk)
        H5Pset_chunk(creation, 1, &chunk);
    g_auto(Handle) dataset =
        H5Dcreate2(file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    assert_true(H5Dwrite(dataset, H5T_NATIVE_INT32, H5S_ALL, H5S_ALL, H5P_DEFAULT, counted) >= 0);
}

static void make_sample(void)
{
    g_auto(Handle) file = H5Fcreate("f", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    add_dataset(file, "chunked", H5T_NATIVE_INT32, 3);
    add_dataset(file, "flat", H5T_NATIVE_INT32, 0);
}

static void check_block(const StoredDataset *dataset, const Block *block, void *elements)
{
    g_autofree char *bytes = NULL;
    assert_true(g_file_get_contents(block->file, &bytes, NULL, NULL));
    assert_memory_equal(bytes + block->offset, counted + block->box.start[0],
                        block->box.length[0] * dataset->element_size);
    *(int64_t *)elements += block->box.length[0];
}

static void blocks_lead_to_all_the_values(void **state)
{
    (void)state;
    make_sample();
    int64_t elements = 0;
    Metadata metadata = {true, true};
    assert_ptr_equal(format_recognise("f"), &hdf5_format);
    assert_true(blocks_visit(
        "f", &(BlockVisitor){NULL, check_block, &elements, .metadata = &metadata}, NULL));
    assert_int_equal(elements, 2 * G_N_ELEMENTS(counted));
    assert_false(metadata.attributes || metadata.values);
}

static void values_are_read_across_chunks(void **state)
{
    (void)state;
    make_sample();
    Dataset dataset = {.file = &(File){.path = "f"}, .name = "/chunked", .element_size = 4};
    g_autoptr(Values) values = hdf5_format.open_values(&dataset, NULL);
    assert_memory_equal(values_read(values, &(Box){1, {2}, {5}}, NULL), counted + 2, 5 * 4);

    dataset.name = "/missing";
    g_autoptr(GError) error = NULL;
    assert_null(hdf5_format.open_values(&dataset, &error));
    assert_non_null(error);
}

static void a_file_that_is_cut_short_says_so(void **state)
{
    (void)state;
    make_sample();
    assert_int_equal(truncate("f", 2000), 0);
    assert_listing("f", "truncated");
}

static void any_other_file_is_bytes(void **state)
{
    (void)state;
    assert_ptr_equal(format_recognise("f"), &plain_format);
    assert_ptr_equal(format_recognise("."), &plain_format);
    put_file("f", "CDF is a format", 15);
    assert_ptr_equal(format_recognise("f"), &plain_format);

    Dataset bytes = {.file = &(File){.path = "f", .stamp.size = 15}};
    g_autoptr(Values) values = plain_format.open_values(&bytes, NULL);
    assert_memory_equal(values_read(values, &(Box){1, {4}, {2}}, NULL), "is", 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(blocks_lead_to_all_the_values),
        IN_SCRATCH(values_are_read_across_chunks),
        IN_SCRATCH(a_file_that_is_cut_short_says_so),
        IN_SCRATCH(any_other_file_is_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
