/* Who is behind a plain opening: a format's library, a copier, or a look at the signature. */
#include "formats/formats.h"
#include "ingest/plain/direct.h"
#include "ingest/plain/sniffing.h"

static Tally moved(const Opening *opening, enum trace_action action)
{
    return traffic_of_action(&opening->traffic, action);
}

bool opening_reads_whole(const Opening *opening)
{
    return !moved(opening, TRACE_WRITE).count &&
           plain_moved_all(opening, TRACE_READ, opening->before.size);
}

/* It wrote each byte of the file once, and read none: a copier, or a download. */
static bool writes_whole(const Opening *opening)
{
    return !moved(opening, TRACE_READ).count &&
           moved(opening, TRACE_WRITE).bytes == opening->after.size &&
           plain_moved_all(opening, TRACE_WRITE, opening->after.size);
}

/* HDF5 may come to read every byte of a file too, but it reads the signature by itself first, and
 * then again. */
static bool copies(const Opening *opening)
{
    const Request *first = &g_array_index(opening->requests, Request, 0);
    bool like_hdf5 = first->size == TRACE_HDF5_SIGNATURE_BYTES &&
                     moved(opening, TRACE_READ).bytes > opening->before.size + first->size;
    return writes_whole(opening) || (!like_hdf5 && opening_reads_whole(opening));
}

/* Of the ranks that write one file, only one need move its signature. */
static bool helps_a_library(const Opening *opening, GHashTable *writers)
{
    return opening->process->rank >= 0 && (opening->mode & TRACE_MODE_WRITE) &&
           g_hash_table_contains(writers, opening->step);
}

static const Format *format_moved(const File *file)
{
    FOR_EACH (Opening, opening, file->openings)
        if (format_of_opening(opening)->list)
            return format_of_opening(opening);
    return NULL;
}

void openers_tell_apart(Mapper *mapper, File *file)
{
    const Format *format = file->whole ? NULL : format_moved(file);
    if (!format)
        return;
    sniffing_mark_before_plain(file);

    g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL); /* steps */
    FOR_EACH (Opening, opening, file->openings)
        if (format_of_opening(opening)->list && (opening->mode & TRACE_MODE_WRITE))
            g_hash_table_add(writers, opening->step);
    FOR_EACH (Opening, opening, file->openings) {
        if (opening->mode & TRACE_MODE_CALLS)
            g_clear_pointer(&opening->requests, g_array_unref);
        bool by_library = opening->requests &&
                          (format_of_opening(opening)->list || helps_a_library(opening, writers)) &&
                          !copies(opening);
        if (by_library)
            g_hash_table_add(mapper->libraries, opening);
        file->mapped |= by_library;
        if ((by_library || (opening->mode & TRACE_MODE_CALLS)) && !file->format->has_datasets)
            file->format = format;
    }
}
