/* Makes steps of a program's pieces. */
#include "ingest/steps/handover.h"

/* A module that is run as a whole, or by its `main`. Returns NULL for the program's own script. */
static const char *name_after_module(StepNames *names, const Frame *frame)
{
    static const char *const untelling[] = {"main", "__main__", "__init__", "run", "cli", NULL};
    const Frame *outermost = frame;
    while (outermost->caller)
        outermost = outermost->caller;
    if (frame->cell || *frame->file != '/' || frame->file == outermost->file)
        return NULL;
    g_autofree char *stem = step_name_of_file(frame->file, false);
    g_autofree char *name = step_name_of_file(frame->file, g_strv_contains(untelling, stem));
    return step_names_find(names, name, "");
}

static const char *name_piece(StepNames *names, const Step *whole, Calls *calls, const Piece *piece,
                              bool is_first_flat)
{
    const Frame *named = piece->common ? calls_name(calls, piece->common) : NULL;
    if (named && named->function)
        return step_names_find(names, named->function, last_component(named->file));
    const char *module = !named && piece->job ? name_after_module(names, piece->job->inside) : NULL;
    if (module)
        return module;
    const Frame *line = calls_flat_line(calls, piece->first->frame);
    const Frame *cell = named ? named : line && line->cell ? line : NULL;
    if (cell && cell->cell < 0)
        return step_names_find(names, "cell", cell->file);
    if (!cell && is_first_flat)
        return step_names_find(names, whole->name, "");
    if (!cell && !(line && line->line)) {
        g_autofree char *input = name_pattern(piece->first->opening->path);
        return step_names_find(names, whole->name, input);
    }
    g_autofree char *name = cell ? g_strdup_printf("cell %d", cell->cell)
                                 : g_strdup_printf("%s:%d", whole->name, line->line);
    return step_names_find(names, name, cell ? last_component(cell->file) : "");
}

/* The program's own step becomes the first, so that no row is left without one. */
static void make_steps(Workflow *workflow, StepNames *names, Step *whole, Calls *calls,
                       const GPtrArray *pieces)
{
    Step model = *whole;
    model.processes = NULL;
    model.complete = model.is_part = true;
    model.failed = false;
    g_ptr_array_unref(whole->processes);
    bool met_flat = false;
    FOR_EACH (Piece, piece, pieces) {
        piece->step = piece_index ? g_new(Step, 1) : whole;
        *piece->step = model;
        piece->step->name = name_piece(names, &model, calls, piece, !met_flat);
        piece->step->began = piece->step->ended = piece->first->time;
        met_flat |= !piece->job || piece->step->name == model.name;
        if (piece_index)
            g_ptr_array_add(workflow->steps, piece->step);
    }
}

/* What a process did between two pieces counts as the later one's, except for waiting. */
static void stretch_back(const Handover *handover, const Share *share)
{
    Time free_since = share->began;
    FOR_EACH_VALUE (Turn, turn, handover->turns) {
        Step *step = turn->piece->step;
        Time inputs_ready = turn->piece->inputs_ready;
        if (turn->from == turn->piece->first->time)
            step->began = MIN(step->began, MAX(free_since, inputs_ready));
        free_since = MAX(free_since, step->ended);
    }
}

static void note_when_inputs_were_ready(const GArray *visits)
{
    FOR_EACH_VALUE (Visit, visit, visits) {
        Piece *piece = visit->piece;
        Time ready =
            visit->source ? MAX(visit->source->piece->step->ended, visit->waited_until) : 0;
        if (ready <= piece->first->time)
            piece->inputs_ready = MAX(piece->inputs_ready, ready);
    }
}

static void join_processes(const Program *program, const GPtrArray *pieces)
{
    Step *final = ((Piece *)pieces->pdata[pieces->len - 1])->step;
    FOR_EACH_VALUE (Share, share, program->shares) {
        const GArray *turns = handover_of(share)->turns;
        FOR_EACH_VALUE (Turn, turn, turns) {
            Step *step = turn->piece->step;
            bool is_last = turn_index + 1 == turns->len;
            /* A pool's worker idles until the pool is closed. */
            bool goes_on = step == final || share->recording->process->failed ||
                           !share->recording->process->finished || share_index == 0;
            step_join(step, share, is_last && goes_on);
        }
    }
}

static int compare_starts(const void *first, const void *second)
{
    return COMPARE((*(Piece *const *)first)->first->time, (*(Piece *const *)second)->first->time);
}

void program_cut(Workflow *workflow, StepNames *names, const Outputs *outputs, Program *program)
{
    if (program->whole->declared || program->has_helpers)
        return;
    g_autoptr(GArray) visits = visits_list(program, outputs);
    if (!visits)
        return;
    Calls *calls = workflow_own(workflow, calls_new(), (GDestroyNotify)calls_free);
    GPtrArray *all = pieces_find(program, visits, calls);
    workflow_own(workflow, all, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) pieces = g_ptr_array_new();
    FOR_EACH (Piece, piece, all)
        if (!piece->absorbed_by)
            g_ptr_array_add(pieces, piece);
    if (pieces->len < 2)
        return;
    g_ptr_array_sort(pieces, compare_starts);

    make_steps(workflow, names, program->whole, calls, pieces);
    handovers_make(workflow, program, visits, calls);
    note_when_inputs_were_ready(visits);
    FOR_EACH_VALUE (Share, share, program->shares)
        stretch_back(handover_of(share), share);
    join_processes(program, pieces);
}
