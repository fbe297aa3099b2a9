#include "base/search.h"

static guint count_at_most(const char *items, guint length, size_t size, bool are_pointers,
                           size_t member, int64_t limit)
{
    guint low = 0, high = length;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        const char *item = items + middle * size;
        if (are_pointers)
            item = *(char *const *)item;
        if (*(const int64_t *)(item + member) <= limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint list_count_at_most(const GPtrArray *list, size_t member, int64_t limit)
{
    if (!list)
        return 0;
    return count_at_most((const char *)list->pdata, list->len, sizeof(void *), true, member, limit);
}

guint values_count_at_most(const GArray *values, size_t member, int64_t limit)
{
    if (!values)
        return 0;
    size_t size = g_array_get_element_size((GArray *)values);
    return count_at_most(values->data, values->len, size, false, member, limit);
}
