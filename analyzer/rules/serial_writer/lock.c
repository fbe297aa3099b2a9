/* serial-writer: workers that run at once, and yet hold one file strictly in turn. */
#include "base/search.h"
#include "rules/serial_writer/serial_writer.h"

#define MIN_TURNS 3
#define LAYOUT_BYTES (16 * 1024)

/* One stage's openings of one file for writing, by time. */
typedef struct {
    GPtrArray *turns;
    double bytes;
} Queue;

typedef struct {
    Time held;   /* the sum of the turns */
    Time waited; /* of that, what passed while another worker had begun and not had its turn */
    Time began, ended;
    guint lanes;
} Contention;

static bool is_turn(const Opening *opening)
{
    return opening->layer == TRACE_LAYER_HDF5 && (opening->mode & TRACE_MODE_WRITE) &&
           !(opening->mode & TRACE_MODE_INHERITED);
}

/* Whoever only lays the file out and writes its axes, as xarray does for Dask, is no worker. */
static bool wrote_values(const Opening *turn)
{
    int64_t bytes = turn->traffic.of[TRACE_WRITE][TRACE_RAW].bytes;
    return turn->process->no_offsets || bytes > LAYOUT_BYTES;
}

/* How long the first `count` turns had held the file by `time`. `sums` has the running totals. */
static Time held_by(const GPtrArray *turns, const Time *sums, guint count, Time time)
{
    guint begun = MIN(list_count_at_most(turns, offsetof(Opening, opened), time - 1), count);
    const Opening *last = begun ? g_ptr_array_index(turns, begun - 1) : NULL;
    return last ? sums[begun] - MAX(last->closed - time, 0) : 0;
}

/* Returns false if two turns overlap, as those of parallel HDF5 do. */
static bool measure(const GPtrArray *turns, Contention *contention)
{
    *contention = (Contention){.began = TIME_NEVER, .ended = INT64_MIN};
    g_autoptr(GArray) totals = g_array_new(FALSE, TRUE, sizeof(Time));
    Time *sums = (Time *)g_array_set_size(totals, turns->len + 1)->data;
    g_autoptr(GHashTable) last_turns = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) presence = g_array_new(FALSE, FALSE, sizeof(Stretch));
    FOR_EACH (Opening, turn, turns) {
        if (turn->opened < contention->ended)
            return false;
        void *worker = turn->step->declared ? (void *)turn->step : turn->process;
        const Opening *before = g_hash_table_lookup(last_turns, worker);
        Time ready = before ? before->closed : MAX(turn->step->began, turn->process->began);
        g_hash_table_insert(last_turns, worker, turn);
        if (wrote_values(turn))
            g_array_append_vals(presence, &(Stretch){ready, turn->closed, 1}, 1);

        contention->waited += sums[turn_index] - held_by(turns, sums, turn_index, ready);
        sums[turn_index + 1] = sums[turn_index] + turn->closed - turn->opened;
        contention->began = MIN(contention->began, ready);
        contention->ended = turn->closed;
    }
    contention->held = sums[turns->len];
    contention->lanes = stretches_most_at_once(presence);
    return true;
}

static bool follows_its_own_stage(const Inquiry *inquiry, const Step *step)
{
    FOR_EACH (Dependency, input, step_flow(inquiry->lineage, step)->inputs)
        if (input->from->step->stage == step->stage)
            return true;
    return false;
}

/* A scheduler's steps may be too short to overlap. If none needs another's output, what counts is
 * how many of its worker processes were at it. */
static guint count_workers(const Inquiry *inquiry, const GPtrArray *turns)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) shifts = g_array_new(FALSE, FALSE, sizeof(Stretch));
    FOR_EACH (Opening, turn, turns) {
        if (!turn->step->declared ||
            (g_hash_table_add(steps, turn->step) && follows_its_own_stage(inquiry, turn->step)))
            return 0;
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, turn->process));
        if (!place) {
            place = g_array_append_vals(shifts, &(Stretch){turn->step->began, 0, 1}, 1)->len;
            g_hash_table_insert(places, turn->process, GUINT_TO_POINTER(place));
        }
        g_array_index(shifts, Stretch, place - 1).ended = turn->closed;
    }
    return stretches_most_at_once(shifts);
}

static void examine(Inquiry *inquiry, File *file, const Queue *queue)
{
    Contention contention;
    if (queue->turns->len < MIN_TURNS || queue->bytes < threshold(inquiry, SERIAL_MIN_BYTES) ||
        !measure(queue->turns, &contention))
        return;
    bool queued =
        (double)contention.waited >= threshold(inquiry, SERIAL_MIN_QUEUE) * (double)contention.held;
    guint workers = count_workers(inquiry, queue->turns);
    contention.lanes = MAX(queued ? contention.lanes : 0, workers);
    if (contention.lanes < 2)
        return;

    const Workflow *workflow = inquiry->workflow;
    Time span = contention.ended - contention.began;
    Finding *finding = serial_writer_add(inquiry, "lock", contention.held, span, contention.lanes,
                                         (Advice){.kind = ADVICE_FILE_FOR_EACH});
    finding->seconds = MIN(finding->seconds, time_seconds(contention.waited));
    FOR_EACH (Opening, turn, queue->turns)
        finding_add_step(finding, turn->step);
    finding_add_file(finding, file);
    finding->message =
        g_strdup_printf("%s wrote %s to %s one at a time, although %u workers ran at once.",
                        say_steps(workflow, finding->steps), say_bytes((int64_t)queue->bytes).text,
                        say_file(workflow, file), contention.lanes);
    finding_add_evidence(finding, "The file was held in %s that never overlap, for %s of %s.",
                         say_count(queue->turns->len, "turn").text,
                         say_seconds(time_seconds(contention.held)).text,
                         say_seconds(time_seconds(span)).text);
    finding_add_evidence(finding, "Workers spent %s in all behind another's turn.",
                         say_seconds(time_seconds(contention.waited)).text);
    finding_add_unseen(finding, "The lock itself is not traced: a worker may have been computing.");
}

static void queue_free(void *pointer)
{
    Queue *queue = pointer;
    g_ptr_array_unref(queue->turns);
    g_free(queue);
}

static void examine_file(Inquiry *inquiry, File *file)
{
    g_autoptr(GPtrArray) queues = g_ptr_array_new_with_free_func(queue_free);
    g_autoptr(GHashTable) by_stage = g_hash_table_new(NULL, NULL);
    FOR_EACH (Opening, opening, file->openings) {
        if (!is_turn(opening))
            continue;
        Queue *queue = g_hash_table_lookup(by_stage, opening->step->stage);
        if (!queue) {
            queue = g_new0(Queue, 1);
            g_hash_table_insert(by_stage, opening->step->stage, queue);
            g_ptr_array_add(queues, queue);
        }
        list_add(&queue->turns, opening);
    }
    FOR_EACH (Dataset, dataset, file->datasets) {
        FOR_EACH (Access, access, dataset->accesses) {
            Queue *queue = g_hash_table_lookup(by_stage, access->step->stage);
            if (queue)
                queue->bytes += (double)access->calls[TRACE_WRITE].bytes;
        }
    }
    FOR_EACH (Queue, queue, queues)
        examine(inquiry, file, queue);
}

void serial_writer_find_locks(Inquiry *inquiry)
{
    FOR_EACH (File, file, inquiry->workflow->files)
        if (list_length(file->openings) >= MIN_TURNS)
            examine_file(inquiry, file);
}
