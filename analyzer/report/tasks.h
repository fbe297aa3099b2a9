/* Steps in the JSON report, and the same summed by task. */
#ifndef DAYU_REPORT_TASKS_H
#define DAYU_REPORT_TASKS_H

#include "pipeline/analysis.h"

/* Takes over the item. */
typedef void JsonSink(json_t *item, void *context);

typedef void JsonLister(const Analysis *analysis, JsonSink *put, void *context);

json_t *step_json(const Step *step);

/* Incidental steps are listed only if a finding or a dependency names them. */
JsonLister list_steps, list_step_dependencies;

JsonLister list_tasks, list_task_dependencies, list_task_accesses;

/* Sets "steps" and "tasks" to the ids of the steps, and of their tasks. Returns the object. */
json_t *with_steps_json(json_t *object, const GPtrArray *steps);

guint count_tasks(const GPtrArray *steps);

#endif
