/* What the passes that find steps share. They run in the order of this file. */
#ifndef DAYU_INGEST_STEPS_PROGRAMS_H
#define DAYU_INGEST_STEPS_PROGRAMS_H

#include "ingest/passes.h"
#include "ingest/steps/outputs.h"

/* One process's part in a program: a task row. */
typedef struct {
    Recording *recording;
    const struct trace_task *row;
    Time began, ended;
} Share;

/* One run of a program inside a task: a process with its forked children and its pool, or the ranks
 * of one launch. A task that was declared inside a process is one too. */
typedef struct {
    Step *whole;    /* its one step, until it is cut */
    GArray *shares; /* Share, by start */
    bool is_launch;
    bool has_helpers; /* a tool, with the programs that it runs for itself */
} Program;

/* Makes the tasks, and a step for each program. Returns the programs. */
GPtrArray *programs_gather(Workflow *workflow);

/* Counts a share's process, and how it ended, as the step's. `to_end`: the step lasts as long. */
void step_join(Step *step, const Share *share, bool to_end);

/* Marks the programs that mostly wait for others that they started. */
void programs_find_drivers(const GPtrArray *programs);

typedef struct StepNames StepNames;
StepNames *step_names_new(const Workflow *workflow);
void step_names_free(StepNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StepNames, step_names_free)

/* `base` for the first job that asks for it, and then "base (2)" for the next. */
const char *step_names_find(StepNames *names, const char *base, const char *job);

/* A source file's name without its ending, and perhaps with the folder that it is in. Free it. */
char *step_name_of_file(const char *path, bool with_folder);

void programs_name_after_source(StepNames *names, const GPtrArray *programs);

/* Where programs of one name do different jobs, names each after its job. */
void programs_tell_apart(StepNames *names, const GPtrArray *programs);

/* Gives a worker's opening that has no line the one at which the program opened that file. */
void program_lend_sites(const Program *program);

/* Where data passes through a file inside the program, puts several steps in the place of its one,
 * and hands them its rows and openings. */
void program_cut(Workflow *workflow, StepNames *names, const Outputs *outputs, Program *program);

#endif
