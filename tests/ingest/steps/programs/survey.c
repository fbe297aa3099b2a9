/* survey.py in C, and C++. Usage: survey [measure NUMBER | stack | summarize] */
#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1 << 20, PARTS = 3 };
static double values[PARTS * COUNT];
static const char *const parts[] = {"part0.h5", "part1.h5", "part2.h5"};

static void save(hid_t file, const char *name, hsize_t count)
{
    hid_t space = H5Screate_simple(1, &count, NULL);
    hid_t dataset =
        H5Dcreate2(file, name, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    H5Dclose(dataset);
    H5Sclose(space);
}

static void load(const char *path, double *into)
{
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    hid_t dataset = H5Dopen2(file, "signal", H5P_DEFAULT);
    H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, into);
    H5Dclose(dataset);
    H5Fclose(file);
}

static void draw(void)
{
    for (int i = 0; i < COUNT; i++)
        values[i] = drand48();
}

static void measure(long number)
{
    hid_t file = H5Fcreate(parts[number], H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    srand48(number);
    draw();
    save(file, "signal", COUNT);
    draw();
    save(file, "residual", COUNT); /* unread */
    H5Fclose(file);
}

static void stack(void)
{
    for (size_t number = 0; number < PARTS; number++)
        load(parts[number], values + number * COUNT);
    hid_t file = H5Fcreate("stack.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    save(file, "signal", (hsize_t)PARTS * COUNT);
    H5Fclose(file);
}

static void summarize(void)
{
    load("stack.h5", values);
    FILE *summary = fopen("summary.txt", "w");
    fprintf(summary, "%g\n", values[COUNT]);
    fclose(summary);
}

int main(int argc, char **argv)
{
    if (argc > 2)
        measure(strtol(argv[2], NULL, 10));
    for (int number = 0; argc == 1 && number < PARTS; number++)
        measure(number);
    if (argc == 1 || strcmp(argv[1], "stack") == 0)
        stack();
    if (argc == 1 || strcmp(argv[1], "summarize") == 0)
        summarize();
    return 0;
}
