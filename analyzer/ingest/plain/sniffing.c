#include "ingest/plain/sniffing.h"

#include "base/search.h"
#include "formats/formats.h"
#include "ingest/plain/plain.h"

/* netCDF-C reads up to 4 MiB to tell a file's format, and others one buffer. */
enum { SNIFF_BYTES = 4 << 20, BUFFER_BYTES = 128 << 10 };

/* Format 1 has no mark for that. */
static bool is_probe(const Opening *opening)
{
    Tally reads = traffic_of_action(&opening->traffic, TRACE_READ);
    return opening->layer == TRACE_LAYER_HDF5 && !(opening->mode & TRACE_MODE_WRITE) &&
           reads.count && reads.bytes <= reads.count * TRACE_HDF5_SIGNATURE_BYTES;
}

/* Without sites, netCDF is known by its habit: it asks HDF5, looks itself, and has HDF5 open. */
static bool is_by_library(const Opening *opening)
{
    if (opening->site)
        return opening->site->by_library;
    const GPtrArray *all = opening->process->openings;
    guint place = list_count_at_most(all, offsetof(Opening, opened), opening->opened);
    if (place < 2 || place >= all->len)
        return false;
    const Opening *before = all->pdata[place - 2], *after = all->pdata[place];
    return before->file == opening->file && is_probe(before) && after->file == opening->file &&
           after->layer == TRACE_LAYER_HDF5;
}

/* Reads from the first byte on, and looks for the signature behind a user block. Only a library
 * takes much of a file for that: anyone else has got its values. */
static bool only_sniffs(const Opening *opening)
{
    int64_t reached = 0;
    FOR_EACH_VALUE (Request, request, opening->requests) {
        if (request->action != TRACE_READ || request->basis != TRACE_BASIS_NONE ||
            request->condensed)
            return false;
        if (request->size <= TRACE_HDF5_SIGNATURE_BYTES && request->offset % 512 == 0 &&
            request->count <= 2) {
            reached = MAX(reached, TRACE_HDF5_SIGNATURE_BYTES);
            continue;
        }
        if (request->offset > reached || request->stride > request->size)
            return false;
        reached = MAX(reached, request_hull(request).end);
    }
    if (is_by_library(opening))
        return reached <= SNIFF_BYTES;
    return reached <= BUFFER_BYTES && reached < opening->before.size;
}

/* netCDF copies what it reads, which takes longer than the whole opening that follows. */
static void charge_follower(const Opening *look, Opening *follower)
{
    if (follower && look->layer == TRACE_LAYER_PLAIN && look->closed <= follower->opened &&
        is_by_library(look))
        follower->sniffed += MAX(0, look->closed - look->opened - look->busy);
}

void sniffing_mark_before_connector(File *file)
{
    g_autoptr(GHashTable) followers = g_hash_table_new(NULL, NULL);   /* Process -> Opening */
    g_autoptr(GHashTable) opens_later = g_hash_table_new(NULL, NULL); /* processes */
    for (guint i = list_length(file->openings); i-- > 0;) {
        Opening *opening = g_ptr_array_index(file->openings, i);
        if (opening->layer == TRACE_LAYER_HDF5)
            g_hash_table_add(opens_later, opening->process);
        else if (g_hash_table_contains(opens_later, opening->process) && only_sniffs(opening))
            opening->sniffing = true;
        if (opening->sniffing) {
            g_clear_pointer(&opening->requests, g_array_unref);
            charge_follower(opening, g_hash_table_lookup(followers, opening->process));
        } else if (opening->layer == TRACE_LAYER_HDF5) {
            g_hash_table_insert(followers, opening->process, opening);
        }
    }
}

/* netCDF looks through a stream, whose bytes the tracer does not see, and xarray or CDO with one
 * read. A single read may be all that the library of a netCDF-3 file makes, unless its calls are
 * known. */
static bool looks_before(const Opening *opening, const Opening *follower, Tally reads)
{
    const Format *format = format_of_opening(opening);
    if (format->list && reads.bytes <= TRACE_HDF5_SIGNATURE_BYTES * reads.count)
        return true;
    if (!follower)
        return false;
    bool same_line = follower->site == opening->site && reads.bytes <= SNIFF_BYTES;
    if (!format->list)
        return same_line;
    bool one_buffer = reads.bytes <= BUFFER_BYTES && reads.bytes < opening->before.size;
    return reads.count == 1 && (same_line || one_buffer) &&
           (!format->moves_blocks || (follower->mode & TRACE_MODE_CALLS));
}

void sniffing_mark_before_plain(File *file)
{
    g_autoptr(GHashTable) next = g_hash_table_new(NULL, NULL); /* Process -> Opening */
    for (guint i = list_length(file->openings); i-- > 0;) {
        Opening *opening = g_ptr_array_index(file->openings, i);
        opening->sniffing |= opening->requests &&
                             !traffic_of_action(&opening->traffic, TRACE_WRITE).count &&
                             looks_before(opening, g_hash_table_lookup(next, opening->process),
                                          traffic_of_action(&opening->traffic, TRACE_READ));
        if (opening->sniffing)
            g_clear_pointer(&opening->requests, g_array_unref);
        else if (format_of_opening(opening)->list)
            g_hash_table_insert(next, opening->process, opening);
    }
}
