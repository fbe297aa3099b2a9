/* The task that each thread works for: the process's own, or one from dayu/task.h. */
#define DAYU_TASK_LINKED
#include "dayu/task.h"

#include "record/identity.h"
#include "record/recorder.h"
#include "record/system.h"
#include "trace/hot.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct task {
    struct task *next;
    int threads;
    int64_t began;
    unsigned began_in;    /* the generation whose clock that was */
    unsigned recorded_in; /* the generation that `id` and `stored` belong to */
    int32_t id;
    struct trace_task *stored;
    char key[];
};

struct frame {
    struct frame *outer;
    struct task *task; /* NULL: the process's own */
};

struct thread {
    struct frame *frame;
    int missing_frames; /* for which there was no memory */
    unsigned numbered_in;
    int32_t number;
    int hidden;
};

static _Thread_local struct thread thread;
HOT_DATA static struct task default_task;
static struct task *running; /* the declared tasks that some thread works for */
static int32_t thread_count;

struct trace_task tasks_describe_default(void)
{
    const struct identity_task *identity = identity_task();
    return (struct trace_task){identity->key,
                               identity->name,
                               .program = identity->program.name,
                               .family = (int64_t)identity->program.family,
                               .launch = (int64_t)identity->program.launch,
                               .started = identity_started(),
                               .began = identity_born(),
                               .named = identity->named};
}

static void record_task(struct task *task)
{
    struct trace_task row;
    if (task == &default_task) {
        row = tasks_describe_default();
    } else {
        row = (struct trace_task){task->key, identity_name_in_key(task->key), .declared = 1,
                                  .began = task->began_in == recorder.generation ? task->began : 0};
    }
    task->stored = dayu_record_append(TRACE_TASK, &row);
    task->id = task->stored ? task->stored->id : 0;
    __atomic_store_n(&task->recorded_in, recorder.generation, __ATOMIC_RELEASE);
}

HOT_CODE int32_t dayu_record_task(void)
{
    recorder_notice_fork();
    struct task *task = thread.frame && thread.frame->task ? thread.frame->task : &default_task;
    if (__atomic_load_n(&task->recorded_in, __ATOMIC_ACQUIRE) == recorder.generation)
        return task->id;
    if (!recorder.started)
        return 0;
    struct system_guard guard;
    system_lock(&guard);
    /* Making the spool may record a warning, and with it this task. */
    dayu_record_process();
    if (task->recorded_in != recorder.generation)
        record_task(task);
    system_unlock(&guard);
    return task->id;
}

HOT_CODE int32_t dayu_record_thread(void)
{
    if (thread.numbered_in != recorder.generation) {
        thread.number = __atomic_fetch_add(&thread_count, 1, __ATOMIC_RELAXED);
        thread.numbered_in = recorder.generation;
    }
    return thread.number;
}

void tasks_forget_default(void)
{
    default_task.recorded_in = 0;
}

/* The other threads are gone, and one of them may have been changing the list. */
void tasks_reset_after_fork(void)
{
    thread_count = 0;
    running = NULL;
}

static struct task *new_task(const char *key)
{
    size_t length = strnlen(key, IDENTITY_MAX_KEY - 1);
    struct task *task = calloc(1, sizeof *task + length + 1);
    if (!task)
        return NULL;
    memcpy(task->key, key, length);
    task->began = dayu_record_now();
    task->began_in = recorder.generation;
    return task;
}

/* Returns the running task with the key of `fresh`, which may be `fresh` itself. */
static struct task *join(struct task *fresh)
{
    struct system_guard guard;
    system_lock(&guard);
    struct task *task = running;
    while (task && strcmp(task->key, fresh->key) != 0)
        task = task->next;
    if (!task) {
        task = fresh;
        task->next = running;
        running = task;
    }
    task->threads++;
    system_unlock(&guard);
    return task;
}

/* Returns whether the thread was the task's last. */
static bool leave(struct task *task)
{
    struct system_guard guard;
    recorder_notice_fork();
    system_lock(&guard);
    bool last = --task->threads == 0;
    if (last && task->recorded_in == recorder.generation && task->stored)
        task->stored->ended = dayu_record_now();
    for (struct task **link = &running; last && *link; link = &(*link)->next) {
        if (*link == task) {
            *link = task->next;
            break;
        }
    }
    system_unlock(&guard);
    return last;
}

void dayu_task_adopt(const char *key)
{
    int error = errno;
    bool declared = key && *key;
    struct frame *frame = thread.missing_frames ? NULL : malloc(sizeof *frame);
    struct task *fresh = frame && declared ? new_task(key) : NULL;
    if (!frame || (declared && !fresh)) {
        thread.missing_frames++;
        free(frame);
    } else {
        *frame = (struct frame){thread.frame, fresh ? join(fresh) : NULL};
        thread.frame = frame;
        if (frame->task != fresh)
            free(fresh);
    }
    errno = error;
}

void dayu_task_begin(const char *name)
{
    int error = errno;
    char key[IDENTITY_MAX_KEY];
    identity_format_key(key, system_random(), name && *name ? name : "unnamed");
    errno = error;
    dayu_task_adopt(key);
}

void dayu_task_end(void)
{
    struct frame *frame = thread.frame;
    if (thread.missing_frames) {
        thread.missing_frames--;
    } else if (frame) {
        int error = errno;
        thread.frame = frame->outer;
        if (frame->task && leave(frame->task))
            free(frame->task);
        free(frame);
        errno = error;
    }
}

const char *dayu_task_current(void)
{
    return thread.frame && thread.frame->task ? thread.frame->task->key : NULL;
}

void dayu_record_hide_begin(void)
{
    thread.hidden++;
}

void dayu_record_hide_end(void)
{
    thread.hidden--;
}

bool dayu_record_hidden(void)
{
    return thread.hidden > 0;
}
