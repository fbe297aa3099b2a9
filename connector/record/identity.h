/* Who this process is, and the task that it works for. Called under the lock. */
#ifndef DAYU_RECORD_IDENTITY_H
#define DAYU_RECORD_IDENTITY_H

#include "record/options.h"
#include "trace/rows.h"

/* A key is "NUMBER:NAME", so that it alone lets another thread or process join the task. */
#define IDENTITY_MAX_KEY (OPTIONS_MAX_NAME + 32)

/* See struct trace_task. */
struct identity_program {
    char name[OPTIONS_MAX_NAME];
    uint64_t family, launch;
};

struct identity_task {
    bool named;
    struct identity_program program;
    char name[OPTIONS_MAX_NAME];
    char key[IDENTITY_MAX_KEY];
};

void identity_format_key(char key[IDENTITY_MAX_KEY], uint64_t number, const char *name);
const char *identity_name_in_key(const char *key);

/* Takes the options' task name and run label, which may be empty. */
void identity_configure(const char *name, const char *run);

const struct identity_task *identity_task(void);

/* Whether `pid` is a forked or pool worker of this process. */
bool identity_has_worker(int pid);

/* When the process began, on its own clock. */
int64_t identity_born(void);

/* Likewise, when it began to run its present program. */
int64_t identity_started(void);

const struct trace_process *identity_describe_process(void);
void identity_note_fork(void);
void identity_note_ending(enum trace_ending ending);

#endif
