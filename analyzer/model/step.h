/* Who did the work: processes, the tasks that they make up, the steps within those, and stages of
 * steps with one name. */
#ifndef DAYU_MODEL_STEP_H
#define DAYU_MODEL_STEP_H

#include "model/entities.h"

struct Process {
    guint index;
    const char *uid, *host, *command, *directory;
    const char *machine; /* the first host name on its boot: containers share a machine */
    const char *source;  /* the trace file that it was read from */
    int pid;
    int rank;    /* -1: none */
    int ranks;   /* of its launch; 0: unknown */
    guint clock; /* processes with the same number share an exact clock */
    Time origin; /* where the times in its rows count from */
    Time began, ended;
    bool finished;    /* it was seen to exit or exec, or was cut off by a closed pipe */
    bool failed;      /* it exited with another status than 0, and that was no mere answer */
    bool crashed;     /* its parent saw that */
    bool lost_child;  /* a program that it started crashed before any I/O */
    bool running;     /* it is alive on this machine now */
    bool lossy;       /* operations are missing from its trace */
    bool plain_files; /* its plain-file I/O was traced */
    bool content, no_offsets;
    int64_t tune_memory; /* that --tune had; 0: it was not tuned */
    guint run;           /* of the workflow, from 1 */
    GPtrArray *openings; /* by time */
};

typedef struct {
    Process *process;
    int number;
} Thread;

/* One launch, such as all below one dayu-run. Only the JSON report and `io` still speak of it. */
struct Task {
    guint index;
    const char *id, *name; /* "job#2": its place among the tasks of that name */
    Time began, ended;
    bool complete;
    bool named; /* by the user */
    GPtrArray *processes, *steps;
};

/* The part of a task that does one job: a program, or a call of one of its functions. */
struct Step {
    guint index;
    const char *id; /* "simulate#3": the name and its place among the stage's steps */
    const char *name;
    const char *command;
    const char *label, *quoted; /* its name, id or command line: alone, and within a sentence */
    Task *task;
    Stage *stage;
    Time began, ended;
    Time io_time;    /* inside traced calls, summed over its threads */
    bool complete;   /* all its processes finished and lost nothing */
    bool failed;     /* its last process did */
    bool is_part;    /* of a program that was cut: it may pass values to the others in memory */
    bool declared;   /* begun through the task API, inside some process */
    bool has_source; /* some of its sites have lines */
    bool drives;     /* it mostly waits for programs that it started */
    bool builds;     /* it is a compiler, an assembler or a linker */
    bool incidental; /* a driver or a helper, like rm, that moves none of the workflow's data */
    GPtrArray *processes, *openings, *accesses;
};

struct Stage {
    guint index;
    const char *name;
    Time began, ended;
    bool incidental; /* all its steps are */
    GPtrArray *steps;
};

#endif
