/* Who did the work: processes, the steps that they make up, and stages of steps with one name. */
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
    bool finished;    /* it was seen to exit or exec */
    bool failed;      /* it exited with another status than 0 */
    bool running;     /* it is alive on this machine now */
    bool lossy;       /* operations are missing from its trace */
    bool plain_files; /* its plain-file I/O was traced */
    bool content, no_offsets;
    guint run;           /* of the workflow, from 1 */
    GPtrArray *openings; /* by time */
};

typedef struct {
    Process *process;
    int number;
} Thread;

struct Step {
    guint index;
    const char *id; /* "simulate#3": the name and its place among the stage's steps */
    const char *name;
    Stage *stage;
    Time began, ended;
    Time io_time;  /* inside traced calls, summed over its threads */
    bool complete; /* all its processes finished and lost nothing */
    bool failed;   /* its last process did */
    bool declared; /* begun through the task API, inside some process */
    GPtrArray *processes, *openings, *accesses;
};

struct Stage {
    guint index;
    const char *name;
    Time began, ended;
    GPtrArray *steps;
};

#endif
