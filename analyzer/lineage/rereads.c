#include "lineage/rereads.h"

/* Reads that meet fewer versions are cheap, and are looked up in full. */
#define MANY_VERSIONS 64

typedef struct {
    Region *seen;
    guint changes; /* how many there had been by then */
    Time last_narrowed;
} Reader;

static Reader *reader_of(const Rereads *rereads, const Step *step)
{
    return rereads->readers ? g_hash_table_lookup(rereads->readers, step) : NULL;
}

static void reader_free(void *reader)
{
    region_unref(((Reader *)reader)->seen);
    g_free(reader);
}

void rereads_clear(Rereads *rereads)
{
    g_clear_pointer(&rereads->readers, g_hash_table_unref);
    g_clear_pointer(&rereads->changes, g_ptr_array_unref);
}

void rereads_note_change(Rereads *rereads, Region *region)
{
    if (rereads->changes)
        g_ptr_array_add(rereads->changes, region_ref(region));
}

Region *rereads_narrow(Rereads *rereads, const Step *step, Region *region, Time time)
{
    Reader *reader = reader_of(rereads, step);
    if (!reader || !region_intersects(reader->seen, region))
        return region_ref(region);
    RegionBuilder *builder = region_builder_new();
    for (guint i = reader->changes; i < rereads->changes->len; i++)
        region_builder_add(builder, g_ptr_array_index(rereads->changes, i));
    g_autoptr(Region) changed = region_builder_finish(builder);
    g_autoptr(Region) known = region_difference(reader->seen, changed);
    g_autoptr(Region) fresh = region_difference(region, known);
    if (!region_is_exact(fresh))
        return region_ref(region);
    reader->last_narrowed = MAX(reader->last_narrowed, time);
    return region_ref(fresh);
}

void rereads_note_read(Rereads *rereads, const Step *step, Region *region, guint versions)
{
    Reader *reader = reader_of(rereads, step);
    if (!reader && versions < MANY_VERSIONS)
        return;
    if (!rereads->readers) {
        rereads->readers = g_hash_table_new_full(NULL, NULL, NULL, reader_free);
        rereads->changes = g_ptr_array_new_with_free_func((GDestroyNotify)region_unref);
    }
    if (!reader) {
        reader = g_memdup2(&(Reader){.last_narrowed = INT64_MIN}, sizeof *reader);
        g_hash_table_insert(rereads->readers, (void *)step, reader);
    }
    region_unref(reader->seen);
    reader->seen = region_ref(region);
    reader->changes = rereads->changes->len;
}

Time rereads_last(const Rereads *rereads, const Step *step)
{
    const Reader *reader = reader_of(rereads, step);
    return reader ? reader->last_narrowed : INT64_MIN;
}
