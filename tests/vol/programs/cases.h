/* What the test programs share. Each runs the case that its argument names. */
#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call) must((call), #call)
#define DEFAULTS H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT

struct test_case {
    const char *name;
    void (*run)(void);
};

static inline hid_t must(hid_t result, const char *call)
{
    if (result < 0) {
        fprintf(stderr, "failed: %s\n", call);
        exit(1);
    }
    return result;
}

static inline hid_t create_file(const char *name)
{
    return MUST(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
}

/* A contiguous dataset of int. */
static inline hid_t create_grid(hid_t parent, const char *name, hsize_t rows, hsize_t columns)
{
    hid_t space = H5Screate_simple(2, (hsize_t[]){rows, columns}, NULL);
    hid_t grid = MUST(H5Dcreate2(parent, name, H5T_NATIVE_INT, space, DEFAULTS));
    H5Sclose(space);
    return grid;
}

static inline void write_grid(hid_t parent, const char *name)
{
    static const int values[10][10] = {{1, 2, 3}};
    hid_t grid = create_grid(parent, name, 10, 10);
    MUST(H5Dwrite(grid, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    MUST(H5Dclose(grid));
}

/* Reads what write_grid wrote, and closes the dataset. */
static inline void read_grid(hid_t grid)
{
    int values[10][10];
    MUST(H5Dread(MUST(grid), H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    MUST(values[0][2] == 3 ? H5Oclose(grid) : -1);
}

static inline int run_case(const struct test_case *cases, int argc, char **argv)
{
    for (; argc == 2 && cases->name; cases++) {
        if (strcmp(cases->name, argv[1]) == 0) {
            cases->run();
            return 0;
        }
    }
    return 2;
}
