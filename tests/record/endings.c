/* Writes a dataset, and then ends in the way that its argument names. */
#include <hdf5.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    hid_t file = H5Fcreate("out.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t dataset = H5Dcreate2(file, "x", H5T_NATIVE_INT, H5Screate(H5S_SCALAR), H5P_DEFAULT,
                               H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, &argc);
    H5Dclose(dataset);
    H5Fclose(file);

    char *variables[] = {"WORD=ended", NULL};
    if (!strcmp(argv[1], "execl"))
        execl("/bin/echo", "echo", "ended", NULL);
    else if (!strcmp(argv[1], "execlp"))
        execlp("echo", "echo", "ended", NULL);
    else if (!strcmp(argv[1], "execle"))
        execle("/bin/sh", "sh", "-c", "echo $WORD", NULL, variables);
    else if (daemon(1, 1) == 0)
        puts("ended");
    return 0;
}
