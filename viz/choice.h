/* The tasks, files and datasets that a user's globs name. */
#ifndef DAYU_VIZ_CHOICE_H
#define DAYU_VIZ_CHOICE_H

#include "model/workflow.h"

/* The flags go by index. A chosen file's datasets are chosen too. */
typedef struct {
    bool *tasks, *files, *datasets;
    bool any_task, any_data;
} Choice;

/* `globs` is NULL-ended or NULL. Fails, naming `option`, if one of them matches nothing. */
Choice *choice_match(const Workflow *workflow, char *const *globs, const char *option,
                     GError **error);

/* What --filter and --exclude leave. A filter that names only tasks leaves all the data, and the
 * other way round; `any_task` and `any_data` say which were named. */
Choice *choice_filter(const Workflow *workflow, char *const *filter, char *const *exclude,
                      GError **error);

void choice_free(Choice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Choice, choice_free)

bool choice_has_dataset(const Choice *choice, const Dataset *dataset);

#endif
