/* Actions as text and as JSON. */
#ifndef DAYU_REPORT_ACTIONS_H
#define DAYU_REPORT_ACTIONS_H

#include "pipeline/analysis.h"
#include "report/terminal.h"

json_t *action_json(const Action *action);

/* What to know before following it, as sentences; NULL if nothing. */
const GPtrArray *action_unseen(const Action *action);

/* "saves 8.1 s (81%) and 82 MiB of disk". The caller frees it. */
char *say_saving(const Action *action);

/* Sentences on how much of the run is I/O, and on what it would take after the changes. */
char *say_io_share(const Analysis *analysis);
char *say_outlook(const Analysis *analysis);

/* Both of them. */
void actions_put_verdict(const Analysis *analysis, Terminal *terminal);

/* Brief, it explains the first few and names the next. */
void actions_put_text(const Analysis *analysis, bool in_full, Terminal *terminal);

#endif
