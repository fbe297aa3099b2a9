/* Where a finding's advice is to be followed. */
#ifndef DAYU_ACTIONS_PLACES_H
#define DAYU_ACTIONS_PLACES_H

#include "../sites/site.h"
#include "findings/finding.h"

/* Where its steps read, wrote, opened or created its subjects, whichever its advice would change:
 * one Site for each line, the costliest first. Each has a frame. Free with g_ptr_array_unref(). */
GPtrArray *sites_to_change(const Workflow *workflow, const Finding *finding);

/* For two Sites that have frames. */
gboolean sites_share_line(const void *first, const void *second);

/* What the site calls; without one, what the step's command shows. */
Library library_at(const Site *site, const Step *step);

/* Its words, joined by spaces. */
const char *step_command(const Step *step);

/* A file's name, for a command that runs where the step did. */
const char *path_for_shell(const Step *step, const char *path);

#endif
