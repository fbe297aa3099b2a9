#include "formats/formats.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const Format *const formats[] = {&hdf5_format, &zarr_format};

const Format *format_recognise(const char *path)
{
    const Format *found = &plain_format;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return found;
    for (size_t i = 0; i < G_N_ELEMENTS(formats) && found == &plain_format; i++)
        if (formats[i]->recognise && formats[i]->recognise(descriptor))
            found = formats[i];
    close(descriptor);
    return found;
}

bool blocks_visit(const char *path, const BlockVisitor *visitor, GError **error)
{
    const Format *format = format_recognise(path);
    /* HDF5 has the words for a file that is missing, or of no known format. */
    return (format->list ? format : &hdf5_format)->list(path, visitor, error);
}

const char *obstacle_name(unsigned obstacle)
{
    static const char *const names[] = {
        "filters",     "byte order",     "variable length", "references",        "compact",
        "unallocated", "missing source", "type conversion", "irregular mapping", "damaged"};
    return names[g_bit_nth_lsf(obstacle, -1)];
}

bool file_is_unchanged(const File *file)
{
    struct stat status;
    if (file->fate != FATE_PRESENT || file->in_memory || stat(file->path, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return false;
    int64_t mtime = status.st_mtim.tv_sec * TIME_SECOND + status.st_mtim.tv_nsec;
    return status.st_size == file->stamp.size && mtime == file->stamp.mtime;
}
