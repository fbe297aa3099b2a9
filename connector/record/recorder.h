/* What the parts of the recorder share. */
#ifndef DAYU_RECORD_RECORDER_H
#define DAYU_RECORD_RECORDER_H

#include "record/record.h"

struct recorder {
    bool started;
    bool plain_files;
    bool no_offsets;
    bool lossy;
    unsigned generation; /* changes in a forked child, where ids start over */
    int pid;
    int64_t origin;
    const bool *unforked;          /* the kernel clears it in a child, however that was made */
    struct trace_process *process; /* in the spool; NULL before the first row */
    struct dayu_options options;
};

/* Changed under the lock. */
extern struct recorder recorder;

/* lifetime.c */
void recorder_watch_forks(void);
void recorder_become_child(void);

/* _Fork and the raw system call run no fork handlers. */
static inline void recorder_notice_fork(void)
{
    if (__builtin_expect(!*recorder.unforked, 0))
        recorder_become_child();
}

/* append.c */
void *recorder_append_held(enum trace_table table, const void *row);
void recorder_end_spool(enum trace_ending ending);
void recorder_forget_spool(void);

/* faults.c. A deferred warning waits until the process turns out to do traced I/O. */
void faults_note_standard_error(void);
void faults_defer(const char *text);
void faults_warn_deferred(void);
void faults_record_earlier(void);

/* files.c. The first is for links of /proc; the second gives the f_type of statfs, or 0. */
bool files_follow_link(const char *link, char *resolved);
uint32_t files_system_type(int64_t device, int descriptor, const char *path);

/* tasks.c */
struct trace_task tasks_describe_default(void);
void tasks_forget_default(void);
void tasks_reset_after_fork(void);

/* stacks.c. Work that a library hands to a thread has no frame of the user's, so an opening's
 * stack goes on with that of Python's main thread. */
void stacks_start(void);
int32_t stacks_take_for_opening(void);

/* imports.c */
void imports_watch_endings(void);

#endif
