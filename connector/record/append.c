/* Appending rows, and the life of the spool from the first row to the last fold. */
#include "record/holds.h"
#include "record/identity.h"
#include "record/placeholder.h"
#include "record/recorder.h"
#include "record/roster.h"
#include "record/segments.h"
#include "record/store.h"
#include "record/system.h"
#include "trace/hot.h"

#include <errno.h>
#include <stddef.h>

/* Rows are folded a turn after they were retired, so a spool comes to twice this. */
#define FOLD_BYTES (1 << 20)

/* A spool that is away is copied to the trace folder after a quarter of the process's age, and
 * when its part has grown by an eighth: only a copy tells how much of the part counts. */
#define COPY_GROWTH 8
#define SHORTEST_COPY_PAUSE 1000000000LL
#define LONGEST_COPY_PAUSE 60000000000LL

enum state {
    NO_SPOOL,
    IN_FILE,
    IN_MEMORY, /* the file failed; a fold may still save the rows */
    FOLDED,
    STOPPED
};

static enum state state;
HOT_DATA static int32_t last_ids[TRACE_TABLE_END];
static int64_t bytes_until_fold = FOLD_BYTES;
HOT_DATA static int64_t next_copy; /* a time; 0: never */
static uint64_t copied_pages;

static bool is_lasting(enum trace_table table)
{
    return table != TRACE_OPERATION && table != TRACE_REQUEST && table != TRACE_ATTRIBUTE &&
           table != TRACE_EVENT && table != TRACE_MAPPING;
}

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

/* The spool's file says lossy from here on. The last fold knows better. */
static void go_on_in_memory(void)
{
    state = IN_MEMORY;
    recorder.process->lossy = 1;
}

static void plan_copy(void)
{
    int64_t now = dayu_record_now(), pause = now / 4;
    pause = pause < SHORTEST_COPY_PAUSE ? SHORTEST_COPY_PAUSE : pause;
    pause = pause > LONGEST_COPY_PAUSE ? LONGEST_COPY_PAUSE : pause;
    __atomic_store_n(&next_copy, store_is_away() ? now + pause : 0, __ATOMIC_RELAXED);
}

/* A copy that fails loses nothing: the spool itself is whole. */
static void copy_if_due(void)
{
    int64_t due = __atomic_load_n(&next_copy, __ATOMIC_RELAXED);
    if (!due || dayu_record_now() < due)
        return;
    struct system_guard guard;
    system_lock(&guard);
    if (next_copy == due) {
        if (state != FOLDED)
            store_copy();
        copied_pages = segments_header()->folded;
        plan_copy();
    }
    system_unlock(&guard);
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
    placeholder_remove();
    state = IN_FILE;
    segments_open();
    plan_copy();
    if (!error)
        roster_enter(store_spool_path());
    faults_record_earlier();
    if (error) {
        go_on_in_memory();
        warn_of_folder(error);
    }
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

/* If a thread lags, or the fold fails, the spool grows instead. */
static void fold_if_due(void)
{
    if (bytes_until_fold > 0 || !holds_of_last_turn_ended())
        return;
    bool failed = segments_choose(holds_turn()) && store_fold_chosen() != 0;
    holds_next_turn();
    if (store_is_away() && segments_header()->folded > copied_pages + copied_pages / COPY_GROWTH)
        __atomic_store_n(&next_copy, 1, __ATOMIC_RELAXED);
    /* Each attempt goes over all that is waiting, so they must become rarer. */
    bytes_until_fold = FOLD_BYTES + (failed ? (int64_t)segments_header()->length : 0);
}

static void replace_segment(bool lasting, uint32_t size)
{
    bytes_until_fold -= (int64_t)segments_retire(lasting);
    fold_if_due();
    int error = 0;
    if (!segments_reuse(lasting, size))
        error = state == IN_FILE ? store_grow(lasting, size) : ENOMEM;
    if (error)
        go_on_in_memory();
    if (error && segments_add(-1, lasting, size) != 0)
        stop();
    else
        segments_open();
    /* Away from the trace folder, memory is nearly as good as the file. */
    if (error && (state == STOPPED || !store_is_away()))
        warn_of_folder(error);
}

/* With a size of 0, only sees to it that there is an open spool. */
static struct trace_record *claim_slowly(bool lasting, uint32_t size)
{
    if (!recorder.started || __atomic_load_n(&state, __ATOMIC_RELAXED) == STOPPED)
        return NULL;
    struct trace_record *record = NULL;
    struct system_guard guard;
    system_lock(&guard);
    while (state != STOPPED &&
           !(size ? (record = segments_claim(lasting, size)) != NULL : segments_are_open())) {
        if (state == NO_SPOOL)
            create_spool();
        else if (state == FOLDED)
            unfold();
        else
            replace_segment(lasting, size);
    }
    system_unlock(&guard);
    return record;
}

HOT_CODE void *recorder_append_held(enum trace_table table, const void *row)
{
    struct trace_record_plan plan;
    trace_record_measure(table, row, &plan);
    struct trace_record *record = segments_claim(is_lasting(table), plan.size);
    if (!record)
        record = claim_slowly(is_lasting(table), plan.size);
    if (!record)
        return NULL;

    char *stored = trace_record_fill(record, table, row, &plan);
    size_t id_offset = trace_tables[table].id_offset;
    if (id_offset)
        *(int32_t *)(stored + id_offset) =
            __atomic_add_fetch(&last_ids[table], 1, __ATOMIC_RELAXED);
    segments_commit(record, table);

    /* The last fold, if it began meanwhile, may have passed this record. */
    if (!segments_are_open())
        claim_slowly(false, 0);
    copy_if_due();
    if (plan.cut)
        dayu_record_fault(DAYU_FAULT_LOSSY,
                          "a name is longer than the limit of %d bytes, and was cut",
                          TRACE_MAX_TEXT - 1);
    return stored;
}

void *dayu_record_append(enum trace_table table, const void *row)
{
    recorder_notice_fork();
    struct hold hold = hold_begin();
    void *stored = recorder_append_held(table, row);
    hold_end(hold);
    return stored;
}

void dayu_record_settle(void *stored, unsigned epoch)
{
    recorder_notice_fork();
    if (stored && epoch == dayu_record_epoch)
        __atomic_or_fetch(&((struct trace_record *)stored - 1)->table, TRACE_RECORD_SETTLED,
                          __ATOMIC_RELEASE);
}

struct trace_process *dayu_record_process(void)
{
    recorder_notice_fork();
    if (!segments_are_open())
        claim_slowly(false, 0);
    return recorder.process;
}

static void fold_all(void)
{
    if (!recorder.process || state == FOLDED)
        return;
    segments_close();
    __atomic_add_fetch(&dayu_record_epoch, 1, __ATOMIC_SEQ_CST);
    int error = store_fold_all(recorder.lossy);
    if (state == IN_FILE && error)
        segments_open();
    else
        state = state == IN_FILE ? FOLDED : STOPPED;
    if (error)
        warn_of_folder(error);
}

void recorder_end_spool(enum trace_ending ending)
{
    bool exits = ending == TRACE_ENDING_EXIT || ending == TRACE_ENDING_FAILURE;
    placeholder_remove();
    /* No spool may stay away. If the exec fails, it is taken up again. */
    if (exits || (ending == TRACE_ENDING_EXEC && store_is_away()))
        fold_all();
    if (ending == TRACE_ENDING_UNSEEN && state == FOLDED)
        unfold();
    if (recorder.started && (exits || (ending == TRACE_ENDING_EXEC && recorder.process)))
        roster_leave(recorder.process ? store_spool_path() : NULL, exits);
}

void recorder_forget_spool(void)
{
    store_forget();
    state = NO_SPOOL;
    bytes_until_fold = FOLD_BYTES;
    next_copy = 0;
    copied_pages = 0;
    recorder.process = NULL;
    for (int table = 0; table < TRACE_TABLE_END; table++)
        last_ids[table] = 0;
}
