#include "ingest/plain/strays.h"

/* HDF5 reads no metadata in larger pieces, but for the heaps of variable-length data. */
enum { MOST_METADATA_BYTES = 128 << 10 };

/* What one step moved. */
typedef struct {
    Step *step;
    Operation operation;
    bool by_library;
} Stray;

struct Strays {
    const Mapper *mapper;
    File *file;
    GPtrArray *list;
    GHashTable *by_step[2][2]; /* by action, and by whether a library made them */
    Time large_read;           /* a library's first */
};

Strays *strays_new(const Mapper *mapper, File *file)
{
    Strays *strays = g_new(Strays, 1);
    *strays = (Strays){mapper, file, g_ptr_array_new_with_free_func(g_free), {{0}}, TIME_NEVER};
    for (int i = 0; i < 4; i++)
        strays->by_step[i / 2][i % 2] = g_hash_table_new(NULL, NULL);
    return strays;
}

void strays_add(Strays *strays, const Request *run, int64_t bytes)
{
    bool by_library = is_library(strays->mapper, run->opening);
    GHashTable *by_step = strays->by_step[run->action][by_library];
    Stray *stray = g_hash_table_lookup(by_step, run->step);
    if (!stray) {
        stray = g_new(Stray, 1);
        *stray = (Stray){run->step, plain_operation(run), by_library};
        stray->operation.selection = NULL;
        stray->operation.bytes = 0;
        g_ptr_array_add(strays->list, stray);
        g_hash_table_insert(by_step, run->step, stray);
    }
    stray->operation.began = MIN(stray->operation.began, run->began);
    stray->operation.ended = MAX(stray->operation.ended, run->ended);
    stray->operation.bytes += bytes;
    if (by_library && run->action == TRACE_READ && run->opening->before.size > 0 &&
        MIN(bytes, run->size) > MOST_METADATA_BYTES)
        strays->large_read = MIN(strays->large_read, run->ended);
}

static bool was_written(const Dataset *dataset)
{
    FOR_EACH (Access, access, dataset->accesses)
        FOR_EACH_VALUE (Operation, operation, access->operations)
            if (operation->action == TRACE_WRITE && operation->route != ROUTE_PLAIN)
                return true;
    return false;
}

/* The datasets that stray bytes may be of, since their own were not all found. A library reaches
 * variable-length data only through its blocks. Stray writes are taken to fill those that HDF5 left
 * empty, if there are any. */
static GPtrArray *find_suspects(const Strays *strays, enum trace_action action, bool by_library)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) empty = g_ptr_array_new();
    bool needs_blocks =
        by_library && !g_hash_table_contains(strays->mapper->unlisted, strays->file);

    FOR_EACH (Dataset, dataset, strays->file->datasets) {
        if (g_hash_table_contains(strays->mapper->located, dataset) ||
            dataset->layout == TRACE_LAYOUT_VIRTUAL ||
            (needs_blocks && dataset->variable && dataset->layout != TRACE_LAYOUT_COMPACT))
            continue;
        g_ptr_array_add(all, dataset);
        if (action == TRACE_WRITE && !was_written(dataset))
            g_ptr_array_add(empty, dataset);
    }
    return empty->len ? g_steal_pointer(&empty) : g_steal_pointer(&all);
}

/* If no dataset is suspect, stray bytes are metadata. */
static void charge(const Strays *strays, enum trace_action action, bool by_library)
{
    g_autoptr(GPtrArray) suspects = find_suspects(strays, action, by_library);
    FOR_EACH (Stray, stray, strays->list) {
        Operation operation = stray->operation;
        if (operation.action != action || stray->by_library != by_library)
            continue;
        operation.inexact = true;
        operation.calls = 1;
        operation.seconds = 0;
        if (suspects->len > 1)
            operation.bytes = 0;
        FOR_EACH (Dataset, dataset, suspects)
            if (dataset_exists_at(dataset, operation.began) ||
                dataset_exists_at(dataset, operation.ended))
                plain_add(strays->mapper->workflow, stray->step, dataset, &operation, 0);
    }
}

static bool lost_what_was_read(const Strays *strays)
{
    bool written_later = false;
    FOR_EACH (Opening, opening, strays->file->openings)
        written_later |= (opening->mode & TRACE_MODE_WRITE) && opening->closed > strays->large_read;
    FOR_EACH (Dataset, dataset, written_later ? strays->file->datasets : NULL)
        if (dataset->variable)
            return false;
    return written_later;
}

void strays_finish(Strays *strays)
{
    for (int i = 0; i < 4; i++) {
        if (g_hash_table_size(strays->by_step[i / 2][i % 2]))
            charge(strays, i / 2, i % 2);
        g_hash_table_unref(strays->by_step[i / 2][i % 2]);
    }
    if (!strays->file->layout_lost && lost_what_was_read(strays))
        strays->file->layout_lost = "was edited, and no longer holds all that was read";
    g_ptr_array_unref(strays->list);
    g_free(strays);
}
