/* The steps of flow_build() that turn recordings into entities, in the order in which they run. */
#ifndef DAYU_FLOW_PASSES_H
#define DAYU_FLOW_PASSES_H

#include "flow/flow.h"
#include "load/recording.h"

/* Makes the processes, with their origins on one clock, and sorts the recordings by start. */
void flow_align_clocks(Workflow *workflow);

/* Numbers the runs, and drops the processes of all but the chosen one, if any. */
bool flow_choose_run(Workflow *workflow, const char *choice, GError **error);

/* Starts the clock at the first process, and makes the steps, stages and openings. */
void flow_gather_steps(Workflow *workflow);

void flow_identify_files(Workflow *workflow);
void flow_identify_datasets(Workflow *workflow);
void flow_attach_operations(Workflow *workflow);
void flow_follow_attributes(Workflow *workflow);
void flow_find_file_objects(Workflow *workflow);
void flow_count_requests(Workflow *workflow);
void flow_follow_plain_files(Workflow *workflow);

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
