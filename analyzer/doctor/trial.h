/* One traced run of the user's command, seen from outside and through its trace. */
#ifndef DAYU_DOCTOR_TRIAL_H
#define DAYU_DOCTOR_TRIAL_H

#include "doctor/checkup.h"

/* What one exec started, with its forked children. */
typedef struct {
    char *name;
    char **environment; /* as it was given */
    GPtrArray *code;    /* paths of the executable and its libraries */

    /* From the trace. */
    bool traced_hdf5;
    GHashTable *plain_paths;     /* read or written as plain files */
    GHashTable *driven_paths;    /* whose raw data went through HDF5's file driver */
    GHashTable *described_paths; /* whose datasets or attributes the connector saw */
} Program;

typedef struct {
    char *folder; /* the scratch trace folder */
    int status;   /* as waitpid gives it */
    bool watched; /* false: no programs are known */
    GPtrArray *programs;
    GHashTable *program_of; /* by process or thread id: the last program that had it */

    /* From the trace. */
    GHashTable *hdf5_paths, *plain_paths;
    GPtrArray *faults;
    int64_t reads, writes, bytes;
} Trial;

/* Adds a program, which takes over both arguments, as the one that `pid` now runs. */
Program *trial_add_program(Trial *trial, int pid, char *name, char **environment);

/* Runs the command to its end, following its processes with ptrace if `watch`. */
bool trial_run(Trial *trial, char *const *command, bool watch, GError **error);

void diagnose_trial(Checkup *checkup, const Trial *trial);

#endif
