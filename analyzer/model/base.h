/* What every part of the analyzer shares: the entities' names, time, errors and loops. */
#ifndef DAYU_MODEL_BASE_H
#define DAYU_MODEL_BASE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Access Access;
typedef struct Copy Copy;
typedef struct Dataset Dataset;
typedef struct Dependency Dependency;
typedef struct File File;
typedef struct Opening Opening;
typedef struct Phase Phase;
typedef struct Process Process;
typedef struct Region Region;
typedef struct Stage Stage;
typedef struct Step Step;
typedef struct Use Use;
typedef struct Version Version;
typedef struct Workflow Workflow;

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

/* -1, 0 or 1, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
