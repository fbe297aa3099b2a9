/* A large transfer empties the caches, and each page that its recording then touches costs up to a
 * microsecond. So the code and the variables that every transfer needs are made to lie together. */
#ifndef DAYU_TRACE_HOT_H
#define DAYU_TRACE_HOT_H

#define HOT_CODE __attribute__((hot))
#define HOT_DATA __attribute__((section(".data.hot")))

#endif
