#include "ingest/steps/handover.h"

#include "base/search.h"

static Handover *handover_at(const Recording *recording, int32_t task)
{
    return task >= 1 && (guint)task <= list_length(recording->handovers)
               ? recording->handovers->pdata[task - 1]
               : NULL;
}

const Handover *handover_of(const Share *share)
{
    return handover_at(share->recording, share->row->id);
}

static guint turns_begun(const Handover *handover, Time time)
{
    return values_count_at_most(handover->turns, offsetof(Turn, from), time);
}

static Piece *piece_of_turn(const Handover *handover, guint begun)
{
    return g_array_index(handover->turns, Turn, CLAMP(begun, 1, handover->turns->len) - 1).piece;
}

Step *recording_step_at(const Recording *recording, int32_t task, const Opening *opening,
                        const Site *site, Time time)
{
    const Handover *handover = handover_at(recording, task);
    if (!handover)
        return recording_step(recording, task);
    guint begun = turns_begun(handover, time);
    const Piece *current = piece_of_turn(handover, begun);
    const Piece *opener = opening ? g_hash_table_lookup(handover->pieces, opening->step) : NULL;
    if (site && !(opening && site == opening->site)) {
        const Call *job = call_job(calls_find(handover->calls, site->frame));
        const Piece *near[] = {current, opener ? opener : current,
                               piece_of_turn(handover, begun + 1)};
        for (size_t i = 0; job && i < G_N_ELEMENTS(near); i++)
            if (near[i]->job == job)
                return near[i]->step;
    }
    return opener && time <= opener->step->ended ? opener->step : current->step;
}

/* The id to put in the place of a row's task. */
static int32_t hand_over(const Share *share, int32_t file, int32_t stack, Time began, Time ended)
{
    Recording *recording = share->recording;
    Step *step =
        recording_step_at(recording, share->row->id, recording_opening(recording, file),
                          recording_site(recording, stack, NULL), recording_time(recording, began));
    step->began = MIN(step->began, recording_time(recording, began));
    step->ended = MAX(step->ended, recording_time(recording, ended));
    return GPOINTER_TO_INT(g_hash_table_lookup(handover_of(share)->ids, step));
}

static void hand_over_batch(const Share *share, guint place)
{
    GArray *batches = share->recording->batches;
    Batch batch = g_array_index(batches, Batch, place);
    int32_t file = batch_file(share->recording, &batch);
    g_autoptr(GHashTable) parts = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Operation, operation, batch.operations) {
        int32_t id =
            hand_over(share, file, (int32_t)operation->site, operation->began, operation->ended);
        GArray *part = g_hash_table_lookup(parts, GINT_TO_POINTER(id));
        if (!part) {
            part = g_array_new(FALSE, FALSE, sizeof(Operation));
            g_hash_table_insert(parts, GINT_TO_POINTER(id), part);
            Batch other = {.dataset = batch.dataset, .task = id, .operations = part};
            if (operation_index)
                g_array_append_val(batches, other);
            else
                g_array_index(batches, Batch, place) = other;
        }
        g_array_append_vals(part, operation, 1);
    }
    g_array_unref(batch.operations);
}

static void hand_over_rows(const Share *share)
{
    Recording *recording = share->recording;
    int32_t task = share->row->id;
    FOR_EACH_VALUE (Batch, batch, recording->batches)
        if (batch->task == task && batch->operations->len)
            hand_over_batch(share, batch_index);
    FOR_EACH_VALUE (struct trace_dataset, row, recording->datasets)
        if (row->task == task)
            row->task = hand_over(share, row->file, row->stack, row->opened, row->opened);
    FOR_EACH_VALUE (struct trace_attribute, row, recording->attributes)
        if (row->task == task)
            row->task = hand_over(share, row->file, row->stack, row->time, row->time);
    /* The folder is noted as the process starts, which is no work of its first piece's. */
    FOR_EACH_VALUE (struct trace_event, row, recording->events)
        if (row->task == task && row->kind != TRACE_EVENT_FOLDER)
            row->task = hand_over(share, row->file, row->stack, row->time, row->time);
}

static void handover_free(void *pointer)
{
    Handover *handover = pointer;
    g_array_unref(handover->turns);
    g_hash_table_unref(handover->pieces);
    g_hash_table_unref(handover->ids);
    g_free(handover);
}

static void add_turn(const Share *share, Time from, Piece *piece)
{
    Recording *recording = share->recording;
    Handover *handover = handover_at(recording, share->row->id);
    if (handover->turns->len && piece_of_turn(handover, G_MAXUINT) == piece)
        return;
    g_array_append_vals(handover->turns, &(Turn){from, piece}, 1);
    if (g_hash_table_insert(handover->pieces, piece->step, piece)) {
        list_add(&recording->step_of, piece->step);
        g_hash_table_insert(handover->ids, piece->step, GUINT_TO_POINTER(recording->step_of->len));
    }
}

static void add_handover(Workflow *workflow, const Share *share, Calls *calls)
{
    Handover *handover = workflow_own(workflow, g_new(Handover, 1), handover_free);
    *handover = (Handover){calls, g_array_new(FALSE, FALSE, sizeof(Turn)),
                           g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    while (list_length(share->recording->handovers) < (guint)share->row->id)
        list_add(&share->recording->handovers, NULL);
    share->recording->handovers->pdata[share->row->id - 1] = handover;
}

/* A file that is left open does not keep its step at work. */
static void hand_over_opening(const Visit *visit)
{
    const Handover *handover = handover_of(visit->share);
    Opening *opening = visit->opening;
    Step *step = opening->step = visit->piece->step;
    bool closed_in_turn =
        piece_of_turn(handover, turns_begun(handover, opening->closed)) == visit->piece;
    step->ended = MAX(step->ended, closed_in_turn && opening->after.size >= 0 ? opening->closed
                                                                              : opening->opened);
}

/* A process that opened nothing of its own works for the piece that was under way at its start. */
static Piece *piece_under_way(const GArray *visits, Time time)
{
    guint begun = values_count_at_most(visits, offsetof(Visit, time), time);
    return g_array_index(visits, Visit, MAX(begun, 1) - 1).piece;
}

void handovers_make(Workflow *workflow, const Program *program, const GArray *visits, Calls *calls)
{
    FOR_EACH_VALUE (Share, share, program->shares)
        add_handover(workflow, share, calls);
    FOR_EACH_VALUE (Visit, visit, visits)
        add_turn(visit->share, visit->time, visit->piece);
    FOR_EACH_VALUE (Share, share, program->shares) {
        const Handover *handover = handover_of(share);
        if (!handover->turns->len)
            add_turn(share, share->began, piece_under_way(visits, share->began));
        FOR_EACH (Opening, opening, share->recording->process->openings)
            if (opening->step == program->whole)
                opening->step =
                    piece_of_turn(handover, turns_begun(handover, opening->opened))->step;
    }
    FOR_EACH_VALUE (Visit, visit, visits)
        hand_over_opening(visit);
    FOR_EACH_VALUE (Share, share, program->shares)
        hand_over_rows(share);
}
