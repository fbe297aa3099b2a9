/* Programs that look closely at the library, and print what they see. */
#include "cases.h"

#include <errno.h>
#include <sys/stat.h>

static void reuse(void)
{
    for (int round = 0; round < 3; round++) {
        char name[16];
        snprintf(name, sizeof name, "round%d.h5", round);
        hid_t file = create_file(name);
        write_grid(file, "x");
        create_grid(file, "left_open", 2, 2);
        MUST(H5close());
    }
}

static herr_t read_link(hid_t group, const char *name, const H5L_info2_t *info, void *data)
{
    (void)info, (void)data;
    puts(name);
    read_grid(H5Dopen2(group, name, H5P_DEFAULT));
    return 0;
}

static herr_t read_object(hid_t root, const char *name, const H5O_info2_t *info, void *data)
{
    (void)name, (void)data;
    if (info->type == H5O_TYPE_DATASET)
        read_grid(H5Oopen_by_token(root, info->token));
    return 0;
}

static herr_t read_old_style(hid_t group, const char *name, void *data)
{
    return read_link(group, name, NULL, data);
}

static void iteration(void)
{
    hid_t file = create_file("f.h5");
    write_grid(file, "a");
    write_grid(file, "b");
    MUST(H5Fclose(file));
    file = MUST(H5Fopen("f.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    MUST(H5Literate2(file, H5_INDEX_NAME, H5_ITER_INC, NULL, read_link, NULL));
    MUST(H5Ovisit3(file, H5_INDEX_NAME, H5_ITER_INC, read_object, NULL, H5O_INFO_BASIC));
    MUST(H5Giterate(file, "/", NULL, read_old_style, NULL));
}

static void native(void)
{
    hid_t file = create_file("f.h5");
    write_grid(file, "x");

    hbool_t is_native;
    H5O_native_info_t native_info;
    H5O_info1_t old_info;
    H5G_stat_t older_info;
    hobj_ref_t old_reference;
    H5R_ref_t reference;
    int *descriptor;
    struct stat by_handle, by_name;
    MUST(H5VLobject_is_native(file, &is_native));
    MUST(H5Oget_native_info_by_name(file, "x", &native_info, H5O_NATIVE_INFO_ALL, H5P_DEFAULT));
    MUST(H5Oget_info_by_name1(file, "x", &old_info, H5P_DEFAULT));
    MUST(H5Gget_objinfo(file, "x", 1, &older_info));
    MUST(H5Fget_vfd_handle(file, H5P_DEFAULT, (void **)&descriptor));
    MUST(fstat(*descriptor, &by_handle) | stat("f.h5", &by_name));
    printf("%d %u %d %lu %d %d %d\n", is_native, native_info.hdr.nmesgs, (int)old_info.addr,
           older_info.objno[0], *descriptor, by_handle.st_ino == by_name.st_ino,
           H5Pget_driver(H5Fget_access_plist(file)) == H5FD_SEC2);

    read_grid(H5Oopen_by_addr(file, old_info.addr));
    MUST(H5Rcreate(&old_reference, file, "x", H5R_OBJECT, -1));
    read_grid(H5Rdereference2(file, H5P_DEFAULT, H5R_OBJECT, &old_reference));
    MUST(H5Rcreate_object(file, "x", H5P_DEFAULT, &reference));
    read_grid(H5Ropen_object(&reference, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Rdestroy(&reference));
    read_grid(H5Dopen1(MUST(H5Freopen(file)), "x"));
}

/* Carries the connector over from one access list to another, as libraries above HDF5 do. */
static void copied_connector(void)
{
    hid_t first = H5Fget_access_plist(create_file("first.h5")), id;
    hid_t second = H5Pcreate(H5P_FILE_ACCESS);
    void *info;
    MUST(H5Pget_vol_id(first, &id));
    MUST(H5Pget_vol_info(first, &info));
    MUST(H5Pset_vol(second, id, info));
    write_grid(MUST(H5Fcreate("second.h5", H5F_ACC_TRUNC, H5P_DEFAULT, second)), "x");
}

static void own_connector(void)
{
    hid_t list = H5Pcreate(H5P_FILE_ACCESS);
    MUST(H5Pset_vol(list, H5VL_NATIVE, NULL));
    write_grid(MUST(H5Fcreate("f.h5", H5F_ACC_TRUNC, H5P_DEFAULT, list)), "x");
}

static herr_t print_cause(unsigned depth, const H5E_error2_t *error, void *data)
{
    (void)data;
    printf(" %s", error->func_name);
    if (depth == 0)
        printf(" (%s)", error->desc);
    return 0;
}

static herr_t on_error(hid_t stack, void *data)
{
    (void)data;
    H5Ewalk2(stack, H5E_WALK_UPWARD, print_cause, NULL);
    putchar('\n');
    return 0;
}

static void report(hid_t result)
{
    int error = errno;
    printf("%d errno %d, %d on the stack\n", result < 0, error, (int)H5Eget_num(H5E_DEFAULT));
    errno = EDOM;
}

static void errors(void)
{
    int values[100] = {0};
    H5Eset_auto2(H5E_DEFAULT, on_error, NULL);
    hid_t file = create_file("f.h5");
    errno = EDOM;
    report(H5Fcreate("f.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    report(H5Fcreate("absent/f.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    report(H5Fdelete("absent.h5", H5P_DEFAULT));
    report(H5Dopen2(file, "absent", H5P_DEFAULT));
    hid_t grid = create_grid(file, "x", 10, 10);
    report(grid);
    report(H5Dwrite(grid, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    report(H5Dread(grid, H5T_C_S1, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    report(H5Dset_extent(grid, (hsize_t[]){20, 20}));
    report(H5Aopen(grid, "absent", H5P_DEFAULT));
    report(H5Ocopy(file, "x", file, "x", H5P_DEFAULT, H5P_DEFAULT));
    report(H5Ocopy(file, "x", file, "y", H5P_DEFAULT, H5P_DEFAULT));
    report(H5Lmove(file, "absent", file, "z", H5P_DEFAULT, H5P_DEFAULT));
    report(H5Ldelete(file, "absent/too", H5P_DEFAULT));
    report(H5Lcreate_soft("/nowhere", file, "dangling", H5P_DEFAULT, H5P_DEFAULT));
    report(H5Ldelete(file, "dangling", H5P_DEFAULT));
    report(H5Funmount(file, "absent"));
    report(H5Dclose(grid));
    report(H5Fclose(file));
}

static void failed_open(void)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    report(H5Fopen("absent.h5", H5F_ACC_RDONLY, H5P_DEFAULT) < 0 ? -1 : 0);
    printf("%d\n", H5VLis_connector_registered_by_name("dayu"));
    write_grid(create_file("f.h5"), "x");
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {{"reuse", reuse},
                                             {"iteration", iteration},
                                             {"native", native},
                                             {"copied_connector", copied_connector},
                                             {"own_connector", own_connector},
                                             {"errors", errors},
                                             {"failed_open", failed_open},
                                             {NULL, NULL}};
    return run_case(cases, argc, argv);
}
