/* Reads and writes that h5py cannot make. */
#include "cases.h"

#define LARGE 200

static int values[3][LARGE * LARGE];

static void read_selected(hid_t grid, hid_t space)
{
    MUST(H5Dread(grid, H5T_NATIVE_INT, H5S_BLOCK, space, H5P_DEFAULT, values));
}

static void offsets(void)
{
    hid_t grid = create_grid(create_file("f.h5"), "x", 10, 10), space = H5Dget_space(grid);
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){2, 2}, (hsize_t[]){3, 1},
                             (hsize_t[]){2, 2}, (hsize_t[]){2, 1}));
    MUST(H5Soffset_simple(space, (hssize_t[]){1, -2}));
    read_selected(grid, space);
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){0, 5}, NULL, (hsize_t[]){1, 2},
                             NULL));
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_OR, (hsize_t[]){4, 2}, NULL, (hsize_t[]){2, 1},
                             NULL));
    read_selected(grid, space);
    MUST(H5Sselect_elements(space, H5S_SELECT_SET, 3, (hsize_t[]){7, 7, 0, 3, 7, 7}));
    read_selected(grid, space);
    MUST(H5Sselect_none(space));
    read_selected(grid, space);
}

static void listed(void)
{
    hid_t grid = create_grid(create_file("f.h5"), "x", 10, 10), list = H5Pcreate(H5P_DATASET_XFER);
    MUST(H5Pset_dataset_io_hyperslab_selection(list, 2, H5S_SELECT_SET, (hsize_t[]){1, 2}, NULL,
                                               (hsize_t[]){3, 4}, NULL));
    MUST(H5Dwrite(grid, H5T_NATIVE_INT, H5S_BLOCK, H5S_PLIST, list, values));
    MUST(H5Pset_dataset_io_hyperslab_selection(list, 2, H5S_SELECT_OR, (hsize_t[]){8, 8}, NULL,
                                               (hsize_t[]){1, 1}, NULL));
    MUST(H5Dwrite(grid, H5T_NATIVE_INT, H5S_BLOCK, H5S_PLIST, list, values));
}

static void multi(void)
{
    hid_t file = create_file("f.h5");
    hid_t grids[] = {create_grid(file, "a", LARGE, LARGE), create_grid(file, "b", LARGE - 1, LARGE),
                     create_grid(file, "c", LARGE - 2, LARGE)};
    hid_t types[] = {H5T_NATIVE_INT, H5T_NATIVE_INT, H5T_NATIVE_INT};
    hid_t all[] = {H5S_ALL, H5S_ALL, H5S_ALL};
    MUST(H5Dwrite_multi(3, grids, types, all, all, H5P_DEFAULT,
                        (const void *[]){values[0], values[1], values[2]}));
    MUST(H5Dread_multi(3, grids, types, all, all, H5P_DEFAULT,
                       (void *[]){values[0], values[1], values[2]}));
}

static void measured(void)
{
    hvl_t rows[] = {{3, values}, {5, values}};
    hid_t type = H5Tvlen_create(H5T_NATIVE_INT), space = H5Screate_simple(1, (hsize_t[]){2}, NULL);
    hid_t ragged = MUST(H5Dcreate2(create_file("f.h5"), "x", type, space, DEFAULTS));
    MUST(H5Dwrite(ragged, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows));
    hsize_t size;
    MUST(H5Dvlen_get_buf_size(ragged, type, space, &size));
}

/* Since 2.0 a program asks for a chunk's size with the call that reads it. */
static void chunk_size(void)
{
    hid_t list = H5Pcreate(H5P_DATASET_CREATE), space = H5Screate_simple(1, (hsize_t[]){8}, NULL);
    MUST(H5Pset_chunk(list, 1, (hsize_t[]){4}));
    hid_t line = MUST(H5Dcreate2(create_file("f.h5"), "x", H5T_NATIVE_INT, space, H5P_DEFAULT, list,
                                 H5P_DEFAULT));
    MUST(H5Dwrite_chunk(line, H5P_DEFAULT, 0, (hsize_t[]){4}, 16, values));
    uint32_t filters;
#if H5_VERS_MAJOR >= 2
    size_t size = 0;
    MUST(H5Dread_chunk2(line, H5P_DEFAULT, (hsize_t[]){4}, &filters, NULL, &size));
    size = 1;
    MUST(H5Dread_chunk2(line, H5P_DEFAULT, (hsize_t[]){4}, &filters, values, &size));
    MUST(H5Dread_chunk2(line, H5P_DEFAULT, (hsize_t[]){4}, &filters, values, &size));
#else
    MUST(H5Dread_chunk(line, H5P_DEFAULT, (hsize_t[]){4}, &filters, values));
#endif
}

static void other_rank(void)
{
    hid_t grid = create_grid(create_file("f.h5"), "x", 10, 10);
    hid_t line = H5Screate_simple(1, (hsize_t[]){100}, NULL);
    read_selected(grid, line);
    MUST(H5Sselect_hyperslab(line, H5S_SELECT_SET, (hsize_t[]){5}, NULL, (hsize_t[]){20}, NULL));
    read_selected(grid, line);
}

static void names(void)
{
    hid_t file = create_file("f.h5"), group = MUST(H5Gcreate2(file, "g", DEFAULTS));
    write_grid(group, "a");
    write_grid(group, "b");
    read_grid(H5Oopen_by_idx(file, "g", H5_INDEX_NAME, H5_ITER_INC, 1, H5P_DEFAULT));
    MUST(H5Lcreate_hard(group, "a", H5L_SAME_LOC, "c", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Lcopy(file, ".//g/./a", H5L_SAME_LOC, "d", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Lmove(H5L_SAME_LOC, "c", group, "e", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Ldelete_by_idx(file, "g", H5_INDEX_NAME, H5_ITER_INC, 1, H5P_DEFAULT));
    MUST(H5Gclose(group));
    MUST(H5Fclose(file));
    MUST(H5Fdelete("f.h5", H5P_DEFAULT));
}

static void mount(void)
{
    hid_t parent = create_file("parent.h5"), child = create_file("child.h5");
    write_grid(child, "x");
    MUST(H5Gclose(MUST(H5Gcreate2(parent, "mnt", DEFAULTS))));
    MUST(H5Fmount(parent, "mnt", child, H5P_DEFAULT));
    read_grid(H5Dopen2(parent, "/mnt/x", H5P_DEFAULT));
    write_grid(parent, "mnt/y");
    MUST(H5Ldelete(parent, "/mnt/y", H5P_DEFAULT));
    MUST(H5Funmount(parent, "mnt"));
    MUST(H5Gclose(MUST(H5Gcreate2(child, "mnt", DEFAULTS))));
    write_grid(child, "mnt/z");
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"offsets", offsets},   {"listed", listed},         {"multi", multi},
        {"measured", measured}, {"chunk_size", chunk_size}, {"other_rank", other_rank},
        {"names", names},       {"mount", mount},           {NULL, NULL}};
    return run_case(cases, argc, argv);
}
