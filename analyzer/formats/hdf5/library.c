#include "formats/hdf5/library.h"

#include "base/installation.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void start_library(void)
{
    static bool started;
    if (started)
        return;
    started = true;
    /* The analyzer often runs in the shell that was set up for tracing. */
    g_unsetenv("HDF5_VOL_CONNECTOR");
    g_unsetenv("HDF5_DRIVER");
    /* Unlike a property list, this also reaches the sources of virtual datasets. */
    g_setenv("HDF5_USE_FILE_LOCKING", "FALSE", TRUE);
    /* That shell's plugin path has replaced the folders in which filters are installed. */
    bool path_replaced = g_getenv("HDF5_PLUGIN_PATH") != NULL;
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    g_auto(GStrv) folders = g_strsplit(H5_DEFAULT_PLUGINDIR, ":", -1);
    for (char **folder = folders; path_replaced && *folder; folder++)
        if (g_file_test(*folder, G_FILE_TEST_IS_DIR))
            H5PLappend(*folder);
    g_autofree char *carried = carried_path("lib/hdf5/plugin");
    if (carried)
        H5PLprepend(carried);
}

void handle_close(Handle handle)
{
    if (handle > 0)
        H5Idec_ref(handle);
}

static herr_t keep_first_cause(unsigned depth, const H5E_error2_t *entry, void *context)
{
    if (depth == 0 && entry->desc)
        *(char **)context = g_strdup(entry->desc);
    return 0;
}

bool library_fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *cause = NULL;
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first_cause, (void *)&cause);
    g_set_error(error, DAYU_ERROR, 0, "%s%s%s", message, cause ? ": " : "", cause ? cause : "");
    return false;
}

Handle library_open_file(const char *path, GError **error)
{
    start_library();
    const char *cause = NULL;
    if (access(path, R_OK) != 0)
        cause = g_strerror(errno);
    else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        cause = "not a regular file";
    if (cause) {
        g_set_error(error, DAYU_ERROR, 0, "cannot read %s: %s", path, cause);
        return H5I_INVALID_HID;
    }
    Handle file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (file < 0)
        library_fail(error, "cannot open %s as an HDF5 or netCDF-4 file", path);
    return file;
}

int64_t library_token(hid_t object)
{
    H5O_info2_t info;
    haddr_t address;
    if (H5Oget_info3(object, &info, H5O_INFO_BASIC) < 0 ||
        H5VLnative_token_to_addr(object, info.token, &address) < 0)
        return 0;
    return (int64_t)address;
}

bool library_extent(hid_t space, Box *extent)
{
    hsize_t lengths[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_dims(space, lengths, NULL);
    *extent = (Box){.rank = MAX(rank, 0)};
    for (int axis = 0; axis < rank; axis++)
        extent->length[axis] = (int64_t)lengths[axis];
    return rank >= 0 && H5Sget_simple_extent_type(space) != H5S_NULL;
}

bool library_select(hid_t space, const Box *box)
{
    if (box->rank == 0)
        return H5Sselect_all(space) >= 0;
    hsize_t start[H5S_MAX_RANK], length[H5S_MAX_RANK];
    for (int axis = 0; axis < box->rank; axis++) {
        start[axis] = (hsize_t)box->start[axis];
        length[axis] = (hsize_t)box->length[axis];
    }
    return H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, length, NULL) >= 0;
}

bool type_contains(hid_t type, bool (*test)(hid_t type))
{
    if (test(type))
        return true;
    H5T_class_t class = H5Tget_class(type);
    if (class == H5T_ARRAY || class == H5T_VLEN) {
        g_auto(Handle) base = H5Tget_super(type);
        return type_contains(base, test);
    }
    int members = class == H5T_COMPOUND ? H5Tget_nmembers(type) : 0;
    for (int index = 0; index < members; index++) {
        g_auto(Handle) member = H5Tget_member_type(type, (unsigned)index);
        if (type_contains(member, test))
            return true;
    }
    return false;
}

bool type_is_variable(hid_t type)
{
    return H5Tget_class(type) == H5T_VLEN || H5Tis_variable_str(type) > 0;
}

bool type_is_reference(hid_t type)
{
    return H5Tget_class(type) == H5T_REFERENCE;
}
