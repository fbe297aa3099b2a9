/* How a process begins, forks and ends. */
#include "record/holds.h"
#include "record/identity.h"
#include "record/recorder.h"
#include "record/roster.h"
#include "record/system.h"
#include "trace/hot.h"
#include "trace/programs.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Lies in a page that a child gets zeroed. */
struct fork_marker {
    bool unforked;
    bool claimed; /* a thread of the child is setting it up */
};

static const bool always = true;
static struct fork_marker *marker;
static void (*at_exit)(void);

HOT_DATA struct recorder recorder = {.generation = 1, .unforked = &always};
HOT_DATA unsigned dayu_record_epoch = 1;

static void begin_clock(void)
{
    recorder.pid = getpid();
    /* A time of 0 means "never" in several rows. */
    recorder.origin = system_clock(CLOCK_MONOTONIC) - 1;
}

HOT_CODE int64_t dayu_record_now(void)
{
    recorder_notice_fork();
    return system_clock(CLOCK_MONOTONIC) - recorder.origin;
}

/* Children take their task from this process, which may be gone by the time that they ask. */
static void before_fork(void)
{
    if (!recorder.started)
        return;
    struct system_guard guard;
    recorder_notice_fork();
    system_lock(&guard);
    identity_task();
    system_unlock(&guard);
}

static void after_fork(void)
{
    struct system_guard guard;
    /* Another library's handler may have done I/O, and so have come here first. */
    if (recorder.pid == getpid() && *recorder.unforked)
        return;
    system_reset_lock_after_fork();
    system_lock(&guard);
    recorder_forget_spool();
    holds_reset_after_fork();
    tasks_reset_after_fork();
    identity_note_fork();
    begin_clock();
    recorder.lossy = false;
    recorder.generation++;
    dayu_record_epoch++;
    if (marker)
        __atomic_store_n(&marker->unforked, true, __ATOMIC_RELEASE);
    system_unlock(&guard);
}

/* Threads that such a child started before its first I/O may all arrive here. */
void recorder_become_child(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    if (!__atomic_exchange_n(&marker->claimed, true, __ATOMIC_ACQ_REL))
        after_fork();
    while (!__atomic_load_n(recorder.unforked, __ATOMIC_ACQUIRE))
        sched_yield();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void recorder_watch_forks(void)
{
    static bool watching;
    if (watching)
        return;
    watching = true;
    begin_clock();
    size_t size = (size_t)getpagesize();
    struct fork_marker *page = system_map(NULL, size, -1, 0);
    if (page && madvise(page, size, MADV_WIPEONFORK) == 0) {
        marker = page;
        marker->unforked = true;
        recorder.unforked = &marker->unforked;
    }
}

void dayu_record_ending(enum trace_ending ending)
{
    /* A child of vfork shares this memory with its parent. */
    if (recorder.pid != getpid())
        return;
    struct system_guard guard;
    system_lock(&guard);
    identity_note_ending(ending);
    if (recorder.process) {
        recorder.process->ended = ending == TRACE_ENDING_UNSEEN ? 0 : dayu_record_now();
        recorder.process->ending = ending;
    }
    recorder_end_spool(ending);
    system_unlock(&guard);
}

/* A shell passes on the failures of its programs, which are recorded themselves, and the answers
 * to its questions. Only it knows of a program that is missing. */
static bool is_telling(int status)
{
    enum { CANNOT_RUN = 126, NOT_FOUND = 127 };
    if (!trace_is_shell(program_invocation_short_name))
        return !trace_may_fail(program_invocation_short_name);
    return status == CANNOT_RUN || status == NOT_FOUND || roster_is_command();
}

void dayu_record_exit(int status)
{
    enum { CLOSED_PIPE = 128 + SIGPIPE }; /* as shells pass it on */
    status &= 0xff;
    enum trace_ending ending = trace_ending_of(status == CLOSED_PIPE ? 0 : status);
    if (ending == TRACE_ENDING_FAILURE && recorder.started && recorder.pid == getpid() &&
        !recorder.process) {
        struct system_guard guard;
        system_lock(&guard);
        bool tells = is_telling(status);
        system_unlock(&guard);
        if (tells)
            dayu_record_task();
    }
    dayu_record_ending(ending);
}

void dayu_record_at_exit(void (*last_words)(void))
{
    at_exit = last_words;
}

static void end_on_exit(int status, void *argument)
{
    (void)argument;
    if (at_exit)
        at_exit();
    dayu_record_exit(status);
}

/* For where the status is not told. */
static void end(void)
{
    end_on_exit(0, NULL);
}

__attribute__((constructor)) static void load(void)
{
    int error = errno;
    recorder_watch_forks();
    pthread_atfork(before_fork, NULL, after_fork);
    at_quick_exit(end);
    errno = error;
}

/* Destructors run from the last exit handler. One more handler, registered now, runs after all of
 * them, and so after the last library has closed its files. */
__attribute__((destructor)) static void unload(void)
{
    if (on_exit(end_on_exit, NULL) != 0)
        end();
}
