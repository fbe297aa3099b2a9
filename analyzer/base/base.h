/* What every part of the analyzer shares: time, errors, lists and loops. */
#ifndef DAYU_BASE_BASE_H
#define DAYU_BASE_BASE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Nanoseconds. As a moment, since the workflow's first process began. */
typedef int64_t Time;
#define TIME_NEVER INT64_MAX
#define TIME_SECOND ((Time)1000000000)

static inline double time_seconds(Time time)
{
    return (double)time / (double)TIME_SECOND;
}

/* Every error ends in one message and status 2, so one domain and one code serve. */
#define DAYU_ERROR g_quark_from_static_string("dayu")

/* Loops over a GPtrArray, or over pointers to a GArray's values. The array may be NULL, and may
 * grow meanwhile. */
#define FOR_EACH(Type, item, array)                                                                \
    for (guint item##_index = 0, item##_going = 1;                                                 \
         item##_going && (array) && item##_index < (array)->len; item##_index++)                   \
        for (Type *item = (item##_going = 0, g_ptr_array_index(array, item##_index));              \
             !item##_going; item##_going = 1)

#define FOR_EACH_VALUE(Type, item, array)                                                          \
    for (guint item##_index = 0, item##_going = 1;                                                 \
         item##_going && (array) && item##_index < (array)->len; item##_index++)                   \
        for (Type *item = (item##_going = 0, &g_array_index(array, Type, item##_index));           \
             !item##_going; item##_going = 1)

/* Appends to a list that is NULL while it is empty. */
static inline void list_add(GPtrArray **list, void *item)
{
    if (!*list)
        *list = g_ptr_array_sized_new(1);
    g_ptr_array_add(*list, item);
}

static inline guint list_length(const GPtrArray *list)
{
    return list ? list->len : 0;
}

/* -1, 0 or 1, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
