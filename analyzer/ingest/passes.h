/* The passes of ingest() that turn recordings into entities, in the order in which they run. */
#ifndef DAYU_INGEST_PASSES_H
#define DAYU_INGEST_PASSES_H

#include "ingest/ingest.h"
#include "ingest/resolve.h"

/* Rewrites the paths of a run that is no longer where it was made. Returns the folder in which a
 * copy has given the files new times, or NULL. */
const char *ingest_follow_move(Workflow *workflow, const GArray *path_maps);

/* Makes the processes, with their origins on one clock, and sorts the recordings by start. */
void ingest_align_clocks(Workflow *workflow);

void ingest_learn_endings(Workflow *workflow);

/* Numbers the runs, and drops the processes of all but the chosen one, if any. */
bool ingest_choose_run(Workflow *workflow, const char *choice, GError **error);

/* Starts the clock at the first process, and makes the tasks, steps and openings. */
void ingest_gather_steps(Workflow *workflow);

/* `retimed`: see ingest_follow_move(). */
void ingest_identify_files(Workflow *workflow, const char *retimed);
void ingest_identify_datasets(Workflow *workflow);
void ingest_attach_operations(Workflow *workflow);
void ingest_follow_attributes(Workflow *workflow);
void ingest_count_upkeep(Workflow *workflow);
void ingest_find_file_objects(Workflow *workflow);
void ingest_count_requests(Workflow *workflow);
void ingest_follow_plain_files(Workflow *workflow);

/* Gives the steps their final names, ids and stages. */
void ingest_form_stages(Workflow *workflow);

/* The step that made a call of `task` at `time`. The opening and the site may be NULL. Loaded rows
 * need only recording_step(). */
Step *recording_step_at(const Recording *recording, int32_t task, const Opening *opening,
                        const Site *site, Time time);

/* A row of some recording, at its time on the workflow's clock. */
typedef struct {
    Time time;
    Recording *recording;
    void *row;
    int kind; /* the caller's */
} Moment;

/* Keeps the order of moments that have the same time. */
void moments_sort(GArray *moments);

#endif
