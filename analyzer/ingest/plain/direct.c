/* Tells the plain openings that move a whole HDF5 file from those that go for parts of it. */
#include "ingest/plain/direct.h"

#include "ingest/plain/layout.h"
#include "ingest/plain/whole.h"

static bool reads_whole(const Opening *opening)
{
    return !traffic_of_action(&opening->traffic, TRACE_WRITE).count &&
           plain_moved_all(opening, TRACE_READ, opening->before.size);
}

/* A copier, a download, or an HDF5 that cannot be traced. Returns how many openings that took. */
static guint count_making_openings(const File *file)
{
    guint count = 0;
    FOR_EACH (Opening, opening, file->openings) {
        if (opening->layer != TRACE_LAYER_PLAIN || opening->step != file->creator)
            break;
        count++;
    }
    return count;
}

static void charge_file(Workflow *workflow, File *file, GHashTable *located)
{
    g_autoptr(GPtrArray) partial = g_ptr_array_new();
    guint making = count_making_openings(file);

    whole_write_every_dataset(workflow, file, making);
    FOR_EACH (Opening, opening, file->openings) {
        if (opening_index < making || !opening->requests)
            continue;
        if (reads_whole(opening))
            whole_read_every_dataset(workflow, opening);
        else
            g_ptr_array_add(partial, opening);
    }
    direct_charge_parts(workflow, file, partial, located);
}

/* An input that no traced HDF5 opened may still be an HDF5 file, of which parts are read. */
static bool needs_layout(const File *file)
{
    if (file->whole || (!file->format->list && file->creator))
        return false;
    FOR_EACH (Opening, opening, file->openings)
        if (opening->requests && (file->format->list || !reads_whole(opening)))
            return true;
    return false;
}

/* The members of a family or split file have no layout of their own, so any read may be of any
 * dataset. */
static void charge_member(Workflow *workflow, const File *member)
{
    g_autoptr(GHashTable) none = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) plain = g_ptr_array_new();

    FOR_EACH (Opening, opening, member->openings)
        if (opening->requests)
            g_ptr_array_add(plain, opening);
    direct_charge_parts(workflow, member->whole, plain, none);
}

static void take_format_of_source(File *file)
{
    const Opening *source =
        file->creator && file->openings ? plain_copy_source(file->openings->pdata[0]) : NULL;
    if (source && source->file->format->list && source->file->datasets)
        file->format = source->file->format;
}

void direct_charge_datasets(Workflow *workflow)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    FOR_EACH (File, file, workflow->files) {
        if (!file->format->has_datasets)
            take_format_of_source(file);
        if (needs_layout(file))
            g_ptr_array_add(files, file);
        else if (file->whole && file->whole->format->list)
            charge_member(workflow, file);
    }

    g_autoptr(GHashTable) located = layout_find(workflow, files);
    FOR_EACH (File, file, files)
        if (file->format->list)
            charge_file(workflow, file, located);
}
