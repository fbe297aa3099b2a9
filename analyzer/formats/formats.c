#include "formats/formats.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const Format *const formats[] = {&hdf5_format, &netcdf3_format, &zarr_format};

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

const Format *format_of_opening(const Opening *opening)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (opening->mode & formats[i]->signature_mode)
            return formats[i];
    return &plain_format;
}

bool blocks_visit(const char *path, const BlockVisitor *visitor, GError **error)
{
    const Format *format = format_recognise(path);
    /* HDF5 has the words for a file that is missing, or of no known format. */
    return (format->list ? format : &hdf5_format)->list(path, visitor, error);
}

const char *obstacle_name(unsigned obstacle)
{
    static const char *const names[] = {"filters",        "byte order",      "variable length",
                                        "references",     "compact",         "unallocated",
                                        "missing source", "type conversion", "irregular mapping",
                                        "damaged",        "truncated"};
    return names[g_bit_nth_lsf(obstacle, -1)];
}

static bool store_is_unchanged(const File *store)
{
    FOR_EACH (File, part, store->parts)
        if (part->fate == FATE_PRESENT && (part->edited_untraced || !file_is_unchanged(part)))
            return false;
    return store->fate == FATE_PRESENT;
}

bool file_is_unchanged(const File *file)
{
    struct stat status;
    if (file->format->is_store)
        return store_is_unchanged(file);
    if (file->fate != FATE_PRESENT || file->in_memory || stat(file->path, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return false;
    int64_t mtime = status.st_mtim.tv_sec * TIME_SECOND + status.st_mtim.tv_nsec;
    return stamp_fits(file->stamp, (Stamp){status.st_size, mtime}, file->leeway);
}

bool attribute_has_meaning(const char *name)
{
    static const char *const histories[] = {"history", "NCO", "CDO", NULL};
    return !attribute_is_bookkeeping(name) && !g_strv_contains(histories, name) &&
           !g_str_has_prefix(name, "nco_");
}

bool attributes_are_inherited(const File *copy, const File *source)
{
    /* A store that has no attributes inherits them all, also from a file of another format. */
    bool comparable = copy->format == source->format || copy->format->is_store;
    return copy != source && comparable && copy->format->inherits_attributes &&
           !copy->edited_untraced && file_is_unchanged(copy) && file_is_unchanged(source) &&
           copy->format->inherits_attributes(copy->path, source->path);
}
