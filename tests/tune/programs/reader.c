/* Reads d.h5 again and again through the C interface, and prints what it sees. Its /x is chunked
 * and has checksums; the second chunk of /damaged is. */
#include <hdf5.h>
#include <stdio.h>

#define WIDTH 64

static herr_t print_error(unsigned depth, const H5E_error2_t *error, void *data)
{
    (void)depth, (void)data;
    printf("  %s\n", error->func_name);
    return 0;
}

static herr_t on_error(hid_t stack, void *data)
{
    return H5Ewalk2(stack, H5E_WALK_UPWARD, print_error, data);
}

static H5Z_cb_return_t carry_on(H5Z_filter_t filter, void *buffer, size_t size, void *data)
{
    (void)filter, (void)buffer, (void)size, (void)data;
    return H5Z_CB_CONT;
}

static void read_row(hid_t file, const char *name, hsize_t row, hid_t transfer)
{
    double values[WIDTH] = {0};
    hsize_t count[] = {1, WIDTH};
    hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    hid_t space = H5Dget_space(dataset), memory = H5Screate_simple(2, count, NULL);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){row, 0}, NULL, count, NULL);
    herr_t status = H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, space, transfer, values);
    printf("%s %d: %d %g\n", name, (int)row, status, values[1]);
    H5Sclose(memory);
    H5Sclose(space);
    H5Dclose(dataset);
}

static void visit(H5F_close_degree_t degree)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fclose_degree(access, degree);
    hid_t file = H5Fopen("d.h5", H5F_ACC_RDONLY, access);
    H5Pclose(access);
    unsigned long number = 0;
    static unsigned long last_number;
    H5Fget_fileno(file, &number);
    printf("a new number: %d\n", number != last_number);
    last_number = number;

    for (hsize_t row = 0; row < 3; row++)
        read_row(file, "x", row, H5P_DEFAULT);
    hid_t left_open = H5Dopen2(file, "x", H5P_DEFAULT);
    printf("objects: %d\n", (int)H5Fget_obj_count(file, H5F_OBJ_ALL));
    printf("close: %d\n", H5Fclose(file));
    if (H5Iis_valid(left_open) > 0)
        H5Dclose(left_open);
    if (H5Iis_valid(file) > 0)
        H5Fclose(file);
}

static void read_damaged(void)
{
    hid_t file = H5Fopen("d.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    hid_t unchecked = H5Pcreate(H5P_DATASET_XFER), forgiving = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_edc_check(unchecked, H5Z_DISABLE_EDC);
    H5Pset_filter_callback(forgiving, carry_on, NULL);
    for (hsize_t row = 0; row < 4; row++)
        read_row(file, "damaged", row, H5P_DEFAULT);
    read_row(file, "damaged", 9, unchecked);
    read_row(file, "damaged", 9, forgiving);
    read_row(file, "damaged", 9, H5P_DEFAULT);
    read_row(file, "x", 99, H5P_DEFAULT);
}

static void change_a_setting(void)
{
    for (int round = 0; round < 3; round++) {
        H5AC_cache_config_t config = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
        hid_t file = H5Fopen("d.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
        H5Fget_mdc_config(file, &config);
        printf("metadata cache: %zu\n", config.max_size);
        config.max_size *= 2;
        H5Fset_mdc_config(file, &config);
        H5Fclose(file);
    }
}

int main(void)
{
    for (int life = 0; life < 2; life++) {
        H5Eset_auto2(H5E_DEFAULT, on_error, NULL);
        for (H5F_close_degree_t degree = H5F_CLOSE_DEFAULT; degree <= H5F_CLOSE_STRONG; degree++)
            for (int round = 0; round < 4; round++)
                visit(degree);
        change_a_setting();
        read_damaged(); /* leaves the file open */
        printf("H5close: %d\n", H5close());
    }
    for (int round = 0; round < 3; round++)
        visit(H5F_CLOSE_WEAK);
    return 0;
}
