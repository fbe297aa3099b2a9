/* The steps, files and datasets that a user's globs name. */
#ifndef DAYU_VIZ_SCOPE_H
#define DAYU_VIZ_SCOPE_H

#include "model/workflow.h"

/* The flags go by index. A chosen file's datasets are chosen too. */
typedef struct {
    bool *steps, *files, *datasets;
    bool any_step, any_data;
} Scope;

/* `globs` is NULL-ended or NULL. Fails, naming `option`, if one of them matches nothing. */
Scope *scope_match(const Workflow *workflow, char *const *globs, const char *option,
                   GError **error);

/* What --filter and --exclude leave. A filter that names only steps leaves all the data, and the
 * other way round; `any_step` and `any_data` say which were named. */
Scope *scope_filter(const Workflow *workflow, char *const *filter, char *const *exclude,
                    GError **error);

void scope_free(Scope *scope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scope, scope_free)

bool scope_has_dataset(const Scope *scope, const Dataset *dataset);

#endif
