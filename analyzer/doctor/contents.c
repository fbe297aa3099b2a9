#include "doctor/contents.h"

#include "trace/rows.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Larger libraries hold GPU kernels, and would take long to read from a cluster's disks. */
#define LARGEST_CODE ((gsize)256 << 20)

/* Every HDF5 holds this text before its version, also when it is stripped or linked statically. */
static void find_version(Code *code, const char *bytes, gsize size)
{
    static const char marker[] = "HDF5 library version: ";
    const char *end = bytes + size;
    for (const char *at = bytes; (at = memmem(at, end - at, marker, strlen(marker)));) {
        at += strlen(marker);
        g_autofree char *version = g_strndup(at, MIN(end - at, 32));
        if (sscanf(version, "%u.%u.%u", &code->major, &code->minor, &code->release) >= 2)
            return;
        *code = (Code){0};
    }
}

static void examine(Code *code, const char *path)
{
    static const char setter[] = "H5Pset_vol";
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    gsize size = file ? g_mapped_file_get_length(file) : 0;
    if (size == 0 || size > LARGEST_CODE)
        return;
    const char *bytes = g_mapped_file_get_contents(file);
    g_autofree char *name = g_path_get_basename(path);
    find_version(code, bytes, size);
    code->is_hdf5 = code->major && g_str_has_prefix(name, "libhdf5");
    bool is_ours = g_str_has_prefix(name, "libdayu") || g_str_has_prefix(name, "dayu-");
    code->sets_connector = !code->major && !is_ours && memmem(bytes, size, setter, sizeof setter);
}

const Code *code_in(const char *path)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    Code *code = g_hash_table_lookup(known, path);
    if (!code) {
        code = g_new0(Code, 1);
        examine(code, path);
        g_hash_table_insert(known, g_strdup(path), code);
    }
    return code;
}

static bool has_signature_at(int descriptor, off_t offset)
{
    char start[TRACE_HDF5_SIGNATURE_BYTES];
    return pread(descriptor, start, sizeof start, offset) == sizeof start &&
           memcmp(start, TRACE_HDF5_SIGNATURE, sizeof start) == 0;
}

bool is_hdf5_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool found = has_signature_at(descriptor, 0);
    for (off_t at = TRACE_HDF5_LEAST_USER_BLOCK; !found && at < status.st_size; at *= 2)
        found = has_signature_at(descriptor, at);
    close(descriptor);
    return found;
}
