/* What dayu-run --tune did, in the reports. */
#ifndef DAYU_REPORT_TUNING_H
#define DAYU_REPORT_TUNING_H

#include "model/wording.h"
#include "report/terminal.h"

/* JSON's null, and no text, for a run that was not tuned. */
json_t *tuning_json(const Workflow *workflow);
void tuning_put_text(const Workflow *workflow, Terminal *terminal, int indent);

#endif
