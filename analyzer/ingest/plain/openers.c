/* Who is behind a plain opening: a format's library, a copier, or a look at the signature. */
#include "formats/formats.h"
#include "ingest/plain/direct.h"

/* netCDF-C reads up to this much to tell a file's format. */
enum { SNIFF_BYTES = 4 << 20, SIGNATURE_BYTES = 8 };

static Tally moved(const Opening *opening, enum trace_action action)
{
    return traffic_of_action(&opening->traffic, action);
}

bool opening_reads_whole(const Opening *opening)
{
    return !moved(opening, TRACE_WRITE).count &&
           plain_moved_all(opening, TRACE_READ, opening->before.size);
}

bool opening_writes_whole(const Opening *opening)
{
    return !moved(opening, TRACE_READ).count &&
           moved(opening, TRACE_WRITE).bytes == opening->after.size &&
           plain_moved_all(opening, TRACE_WRITE, opening->after.size);
}

static bool only_reads(const Opening *opening, int64_t bytes)
{
    return opening->requests && !moved(opening, TRACE_WRITE).count &&
           moved(opening, TRACE_READ).bytes <= bytes;
}

/* netCDF looks at a file through a stream, whose bytes the tracer does not see, and then opens it
 * again on behalf of the same line. HDF5's own probe reads only signatures. */
static void mark_sniffing(File *file)
{
    g_autoptr(GHashTable) next = g_hash_table_new(NULL, NULL); /* Process -> Opening */
    for (guint i = list_length(file->openings); i-- > 0;) {
        Opening *opening = g_ptr_array_index(file->openings, i);
        const Opening *follower = g_hash_table_lookup(next, opening->process);
        if (format_of_opening(opening)->list) {
            g_hash_table_insert(next, opening->process, opening);
            opening->sniffing |=
                only_reads(opening, SIGNATURE_BYTES * moved(opening, TRACE_READ).count);
        } else if (follower && follower->site == opening->site) {
            opening->sniffing |= only_reads(opening, SNIFF_BYTES);
        }
        if (opening->sniffing || (opening->mode & TRACE_MODE_CALLS))
            g_clear_pointer(&opening->requests, g_array_unref);
    }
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
    mark_sniffing(file);

    g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL); /* steps */
    FOR_EACH (Opening, opening, file->openings)
        if (format_of_opening(opening)->list && (opening->mode & TRACE_MODE_WRITE))
            g_hash_table_add(writers, opening->step);
    FOR_EACH (Opening, opening, file->openings) {
        bool by_library = opening->requests &&
                          (format_of_opening(opening)->list || helps_a_library(opening, writers)) &&
                          !opening_reads_whole(opening) && !opening_writes_whole(opening);
        if (by_library)
            g_hash_table_add(mapper->libraries, opening);
        file->mapped |= by_library;
        if ((by_library || (opening->mode & TRACE_MODE_CALLS)) && !file->format->has_datasets)
            file->format = format;
    }
}
