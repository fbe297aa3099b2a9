/* Appending rows, and the life of the spool from the first row to the fold. */
#include "record/identity.h"
#include "record/recorder.h"
#include "record/segments.h"
#include "record/store.h"
#include "record/system.h"

#include <errno.h>
#include <stddef.h>

enum state {
    NO_SPOOL,
    IN_FILE,
    IN_MEMORY, /* the file failed; the fold may still save the rows */
    FOLDED,
    STOPPED
};

static enum state state;
static int32_t last_ids[TRACE_TABLE_END];
static int waiting_threads;

/* Whatever else goes wrong with the folder afterwards has the same cause, and stays quiet. */
static void warn_of_folder(int error)
{
    errno = error;
    dayu_record_fault(DAYU_FAULT_HARMLESS,
                      "cannot write the trace in %s: %m; the program goes on, and its trace may "
                      "be incomplete",
                      recorder.options.directory);
}

static void stop(void)
{
    state = STOPPED;
    recorder.lossy = true;
    if (recorder.process)
        recorder.process->lossy = 1;
    segments_close();
}

/* The spool's file says lossy from here on. The fold knows better. */
static void go_on_in_memory(int error, uint32_t size)
{
    state = IN_MEMORY;
    recorder.process->lossy = 1;
    if (size && segments_add(-1, size) != 0)
        stop();
    else
        segments_open();
    warn_of_folder(error);
}

static void create_spool(void)
{
    const struct trace_process *process = identity_describe_process();
    int error =
        store_create(recorder.options.directory, identity_task()->name, process, &recorder.process);
    if (!recorder.process) {
        stop();
        warn_of_folder(error);
        return;
    }
    state = IN_FILE;
    segments_open();
    faults_record_earlier();
    if (error)
        go_on_in_memory(error, 0);
}

/* A thread that outlives the fold takes the spool up again, which then stays. */
static void unfold(void)
{
    int error = store_unfold();
    if (error) {
        stop();
        warn_of_folder(error);
        return;
    }
    state = IN_FILE;
    segments_open();
}

static void make_room(uint32_t size)
{
    if (state == NO_SPOOL) {
        create_spool();
    } else if (state == FOLDED) {
        unfold();
    } else {
        int error = state == IN_FILE ? store_grow(size) : ENOMEM;
        if (error)
            go_on_in_memory(error, size);
        else
            segments_open();
    }
}

/* With a size of 0, only sees to it that there is an open spool. */
static struct trace_record *claim_slowly(uint32_t size)
{
    if (!recorder.started || __atomic_load_n(&state, __ATOMIC_RELAXED) == STOPPED)
        return NULL;
    struct trace_record *record = NULL;
    struct system_guard guard;
    __atomic_add_fetch(&waiting_threads, 1, __ATOMIC_SEQ_CST);
    system_lock(&guard);
    __atomic_sub_fetch(&waiting_threads, 1, __ATOMIC_SEQ_CST);
    while (state != STOPPED &&
           !(size ? (record = segments_claim(size)) != NULL : segments_are_open()))
        make_room(size);
    system_unlock(&guard);
    return record;
}

void *dayu_record_append(enum trace_table table, const void *row)
{
    recorder_notice_fork();
    struct trace_record_plan plan;
    trace_record_measure(table, row, &plan);
    struct trace_record *record = segments_claim(plan.size);
    if (!record)
        record = claim_slowly(plan.size);
    if (!record)
        return NULL;

    char *stored = trace_record_fill(record, table, row, &plan);
    size_t id_offset = trace_tables[table].id_offset;
    if (id_offset)
        *(int32_t *)(stored + id_offset) =
            __atomic_add_fetch(&last_ids[table], 1, __ATOMIC_RELAXED);
    segments_commit(record, table);

    /* A fold that began meanwhile may have passed this record. */
    if (!segments_are_open())
        claim_slowly(0);
    if (plan.cut)
        dayu_record_fault(DAYU_FAULT_LOSSY,
                          "a name is longer than the limit of %d bytes, and was cut",
                          TRACE_MAX_TEXT - 1);
    return stored;
}

struct trace_process *dayu_record_process(void)
{
    recorder_notice_fork();
    if (!segments_are_open())
        claim_slowly(0);
    return recorder.process;
}

void recorder_fold(void)
{
    if (!recorder.process || state == FOLDED)
        return;
    segments_close();
    __atomic_add_fetch(&dayu_record_epoch, 1, __ATOMIC_SEQ_CST);
    int error = store_fold(recorder.lossy);
    bool still_busy = state == IN_FILE && __atomic_load_n(&waiting_threads, __ATOMIC_SEQ_CST);
    if (!error && still_busy)
        store_drop_fold();
    else if (!error)
        error = store_keep_fold();

    if (state == IN_FILE && (error || still_busy))
        segments_open();
    else
        state = state == IN_FILE ? FOLDED : STOPPED;
    if (error)
        warn_of_folder(error);
}

void recorder_forget_spool(void)
{
    segments_abandon();
    state = NO_SPOOL;
    waiting_threads = 0;
    recorder.process = NULL;
    for (int table = 0; table < TRACE_TABLE_END; table++)
        last_ids[table] = 0;
}
