#include "model/access.h"

static void count(Access *access, const Operation *operation)
{
    Tally *tally = &access->calls[operation->action];
    tally->count += operation->calls;
    tally->bytes += operation->bytes;
    tally->busy += (Time)((double)operation->seconds * (double)TIME_SECOND);
    access->condensed |= operation->condensed;
    access->first = MIN(access->first, operation->began);
    access->last = MAX(access->last, operation->ended);
}

void access_add(Access *access, const Operation *operation)
{
    if (!access->operations)
        access->operations = g_array_sized_new(FALSE, FALSE, sizeof(Operation), 1);
    g_array_append_vals(access->operations, operation, 1);
    count(access, operation);
}

void access_take(Access *access, GArray *operations)
{
    FOR_EACH_VALUE (Operation, operation, operations)
        count(access, operation);
    if (access->operations) {
        g_array_append_vals(access->operations, operations->data, operations->len);
        g_array_unref(operations);
    } else {
        access->operations = operations;
    }
}

bool access_moved_data(const Access *access)
{
    return access->calls[TRACE_READ].count || access->calls[TRACE_WRITE].count;
}
