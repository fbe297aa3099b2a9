/* Two steps of a workflow in plain C. `heat simulate` lets a hot spot spread along a rod and saves
 * temperature and flux at each step. `heat peak` reads only the temperature. */
#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEPS 64
#define CELLS 4096

/* HDF5 has already said what went wrong. */
static hid_t check(hid_t result)
{
    if (result < 0)
        exit(1);
    return result;
}

static hid_t create_history(hid_t file, const char *name)
{
    hid_t space = check(H5Screate_simple(2, (hsize_t[]){STEPS, CELLS}, NULL));
    hid_t history = check(
        H5Dcreate2(file, name, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    H5Sclose(space);
    return history;
}

static void save(hid_t history, hsize_t step, const double *values)
{
    hid_t row = check(H5Dget_space(history));
    check(H5Sselect_hyperslab(row, H5S_SELECT_SET, (hsize_t[]){step, 0}, NULL,
                              (hsize_t[]){1, CELLS}, NULL));
    check(H5Dwrite(history, H5T_NATIVE_DOUBLE, H5S_BLOCK, row, H5P_DEFAULT, values));
    H5Sclose(row);
}

static void simulate(void)
{
    static double temperature[CELLS], flux[CELLS];
    hid_t file = check(H5Fcreate("rod.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    hid_t temperatures = create_history(file, "temperature");
    hid_t fluxes = create_history(file, "flux");

    temperature[CELLS / 2] = 1000;
    for (int step = 0; step < STEPS; step++) {
        for (int cell = 0; cell + 1 < CELLS; cell++)
            flux[cell] = 0.25 * (temperature[cell] - temperature[cell + 1]);
        for (int cell = 0; cell < CELLS; cell++)
            temperature[cell] += (cell ? flux[cell - 1] : 0) - flux[cell];
        save(temperatures, step, temperature);
        save(fluxes, step, flux);
    }
    H5Dclose(temperatures);
    H5Dclose(fluxes);
    check(H5Fclose(file));
}

static void print_peak(void)
{
    static double history[STEPS][CELLS];
    hid_t file = check(H5Fopen("rod.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    hid_t temperatures = check(H5Dopen2(file, "temperature", H5P_DEFAULT));
    check(H5Dread(temperatures, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, history));
    printf("The peak fell from %.1f to %.1f.\n", history[0][CELLS / 2],
           history[STEPS - 1][CELLS / 2]);
    H5Dclose(temperatures);
    H5Fclose(file);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "simulate") == 0) {
        simulate();
    } else if (argc == 2 && strcmp(argv[1], "peak") == 0) {
        print_peak();
    } else {
        fputs("usage: heat simulate|peak\n", stderr);
        return 2;
    }
    return 0;
}
