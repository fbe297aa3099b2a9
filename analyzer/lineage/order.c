#include "lineage/order.h"

#include "base/search.h"

static const Opening *opening_around(const Process *process, const File *file, Time time)
{
    guint place = list_count_at_most(process->openings, offsetof(Opening, opened), time);
    while (place--) {
        const Opening *opening = g_ptr_array_index(process->openings, place);
        if ((opening->file == file || opening->file->whole == file) && time <= opening->closed)
            return opening;
    }
    return NULL;
}

bool order_is_certain(const Workflow *workflow, const File *file, const Process *first,
                      Time earlier, const Process *second, Time later)
{
    if (earlier > later)
        return false;
    if (first->clock == second->clock || later - earlier > workflow->skew)
        return true;
    const Opening *a = opening_around(first, file, earlier),
                  *b = opening_around(second, file, later);
    /* The second found the file as the first left it, or as someone left it later. */
    return a && b && a->file == b->file && a->closed <= b->opened && a->after.size >= 0 &&
           b->before.size >= 0 &&
           (stamp_equal(a->after, b->before) || a->after.mtime < b->before.mtime);
}
