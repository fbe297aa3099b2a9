/* Which steps must stay in their order: those that pass values, and those that touch one file while
 * either of them creates, writes, truncates, renames or removes it. */
#ifndef DAYU_FACTS_PRECEDENCE_H
#define DAYU_FACTS_PRECEDENCE_H

#include "lineage/lineage.h"

typedef struct Precedence Precedence;

Precedence *precedence_new(const Lineage *lineage);
void precedence_free(Precedence *precedence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Precedence, precedence_free)

/* Whether any of `later` must follow, however indirectly, a step in the set `earlier`, none of
 * which began before `since`. */
bool precedence_binds(const Precedence *precedence, GHashTable *earlier, Time since,
                      const GPtrArray *later);

#endif
