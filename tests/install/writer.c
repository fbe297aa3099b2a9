/* Writes one dataset to the file named; with -DOWN_CONNECTOR, through a connector that it sets. */
#include <hdf5.h>

int main(int argc, char **argv)
{
    int values[100] = {0};
    hsize_t length = 100;
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
#ifdef OWN_CONNECTOR
    H5Pset_vol(access, H5VL_NATIVE, NULL);
#endif
    hid_t file = H5Fcreate(argv[argc - 1], H5F_ACC_TRUNC, H5P_DEFAULT, access);
    hid_t space = H5Screate_simple(1, &length, NULL);
    hid_t dataset =
        H5Dcreate2(file, "x", H5T_NATIVE_INT, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    herr_t status = H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    H5Dclose(dataset);
    return H5Fclose(file) < 0 || status < 0;
}
