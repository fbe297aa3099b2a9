/* From the ids and times in a recording's rows to the workflow's entities and clock. */
#ifndef DAYU_INGEST_RESOLVE_H
#define DAYU_INGEST_RESOLVE_H

#include "load/recording.h"

/* These give NULL for an id that has no row. */
Step *recording_step(const Recording *recording, int32_t id);
Opening *recording_opening(const Recording *recording, int32_t id);
Dataset *recording_dataset(const Recording *recording, int32_t id);

/* The site of a row's `stack`. Where that has no frame of the user's, as in a library's thread,
 * `otherwise` stands in if it has one. */
const Site *recording_site(const Recording *recording, int32_t stack, const Site *otherwise);

/* The place in workflow->threads of one of the process's threads. */
guint recording_thread(Workflow *workflow, Recording *recording, int32_t number);

static inline Time recording_time(const Recording *recording, int64_t time)
{
    return recording->process->origin + time;
}

#endif
