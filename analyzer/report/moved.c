#include "report/moved.h"

void moved_add(Moved *moved, const Access *access)
{
    for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
        moved->calls[action].count += access->calls[action].count;
        moved->calls[action].bytes += access->calls[action].bytes;
        moved->busy += access->calls[action].busy;
    }
    moved->busy += access->open_time;
    traffic_add(&moved->traffic, &access->traffic);
}

void moved_add_step(Moved *moved, const Step *step)
{
    FOR_EACH (Access, access, step->accesses)
        if (access->dataset->layout != TRACE_LAYOUT_VIRTUAL)
            moved_add(moved, access);
}

void moved_add_dataset(Moved *moved, const Dataset *dataset)
{
    g_autoptr(GHashTable) tasks = g_hash_table_new(NULL, NULL);
    FOR_EACH (Access, access, dataset->accesses)
        if (access_moved_data(access))
            g_hash_table_add(tasks, access->step->task);
    FOR_EACH (Access, access, dataset->accesses)
        if (g_hash_table_contains(tasks, access->step->task))
            moved_add(moved, access);
}

json_t *with_moved_json(json_t *object, const Moved *moved)
{
    const Tally *reads = &moved->calls[TRACE_READ], *writes = &moved->calls[TRACE_WRITE];
    json_object_set_new_nocheck(object, "reads", json_integer(reads->count));
    json_object_set_new_nocheck(object, "writes", json_integer(writes->count));
    json_object_set_new_nocheck(object, "bytes_read", json_integer(reads->bytes));
    json_object_set_new_nocheck(object, "bytes_written", json_integer(writes->bytes));
    return object;
}
