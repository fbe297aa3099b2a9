/* Binary search in arrays that are sorted by a time or an offset. */
#ifndef DAYU_BASE_SEARCH_H
#define DAYU_BASE_SEARCH_H

#include "base/base.h"

#include <stddef.h>

/* How many items have an int64_t, at the offset `member`, of at most `limit`. The array may be
 * NULL. */
guint list_count_at_most(const GPtrArray *list, size_t member, int64_t limit);
guint values_count_at_most(const GArray *values, size_t member, int64_t limit);

#endif
