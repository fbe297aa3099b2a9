#include "ingest/plain/direct.h"

#include "ingest/plain/whole.h"

/* A copier or a download. Returns how many openings that took. */
static guint count_making_openings(const Mapper *mapper, const File *file)
{
    guint count = 0;
    FOR_EACH (Opening, opening, file->openings) {
        if (opening->layer != TRACE_LAYER_PLAIN || opening->step != file->creator ||
            is_library(mapper, opening) || (opening->mode & TRACE_MODE_CALLS))
            break;
        count++;
    }
    return count;
}

/* A maker may go on to read its file, to pack it, sum it up or copy it again. */
static bool reads_back(const Opening *opening)
{
    return plain_moved_all(opening, TRACE_READ, opening->after.size);
}

static void charge_file(Mapper *mapper, File *file)
{
    g_autoptr(GPtrArray) partial = g_ptr_array_new();
    g_autoptr(GPtrArray) whole = g_ptr_array_new();
    guint making = count_making_openings(mapper, file);

    layout_find_creators(mapper, file);
    whole_write_every_dataset(mapper->workflow, file, making);
    FOR_EACH (Opening, opening, file->openings) {
        bool makes = opening_index < making && opening->mode & TRACE_MODE_WRITE;
        if (!opening->requests || (makes && !reads_back(opening)))
            continue;
        bool takes_all = makes || (!is_library(mapper, opening) && opening_reads_whole(opening));
        if (takes_all)
            whole_read_every_dataset(mapper->workflow, opening);
        g_ptr_array_add(takes_all ? whole : partial, opening);
    }
    if (making && whole->len)
        metadata_follow_unknown(mapper->workflow, file, file->openings->pdata[0], whole);
    direct_charge_parts(mapper, file, partial);
    metadata_follow(mapper, file);
}

/* A file whose signature nobody was seen to move may still have one, if parts of it are read. */
static bool needs_layout(const File *file)
{
    if (file->whole)
        return false;
    FOR_EACH (Opening, opening, file->openings) {
        bool reads = traffic_of_action(&opening->traffic, TRACE_READ).count > 0;
        if (opening->mode & TRACE_MODE_CALLS)
            return true;
        if (opening->requests && (file->format->list || (reads && !opening_reads_whole(opening))))
            return true;
    }
    return false;
}

/* The members of a family or split file have no layout of their own, so any read may be of any
 * dataset. */
static void charge_member(Mapper *mapper, const File *member)
{
    g_autoptr(GPtrArray) plain = g_ptr_array_new();
    FOR_EACH (Opening, opening, member->openings)
        if (opening->requests)
            g_ptr_array_add(plain, opening);
    direct_charge_parts(mapper, member->whole, plain);
}

static void take_format_of_source(File *file)
{
    const Opening *source =
        file->creator && file->openings ? plain_copy_source(file->openings->pdata[0]) : NULL;
    if (source && source->file->format->list && source->file->datasets)
        file->format = source->file->format;
}

static void free_header(void *text)
{
    g_string_free(text, TRUE);
}

void direct_charge_datasets(Workflow *workflow)
{
    g_autoptr(GHashTable) libraries = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) headers = g_hash_table_new_full(NULL, NULL, NULL, free_header);
    g_autoptr(GHashTable) found = g_hash_table_new_full(NULL, NULL, NULL, free_header);
    g_autoptr(GHashTable) twins = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) annotated = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) located = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unlisted = g_hash_table_new(NULL, NULL);
    GPtrArray *geometries = workflow_own(workflow, g_ptr_array_new_with_free_func(g_free),
                                         (GDestroyNotify)g_ptr_array_unref);
    Mapper mapper = {workflow,  libraries, headers,  found,     twins,
                     annotated, located,   unlisted, geometries};

    layout_gather_headers(&mapper);
    layout_find_twins(&mapper);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    FOR_EACH (File, file, workflow->files) {
        openers_tell_apart(&mapper, file);
        if (!file->format->has_datasets)
            take_format_of_source(file);
        if (needs_layout(file)) {
            layout_list(&mapper, file);
            g_ptr_array_add(files, file);
        } else if (file->whole && file->whole->format->list) {
            charge_member(&mapper, file);
        }
    }
    layout_from_trace(&mapper);
    FOR_EACH (File, file, files)
        if (file->format->list)
            charge_file(&mapper, file);
}
