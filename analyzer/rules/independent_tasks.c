/* independent-tasks: stages that waited for each other without need.
 *
 * Only rounds that are near in time are compared. If each must follow the one before it, they are
 * in their only possible order. */
#include "facts/precedence.h"
#include "findings/savings.h"
#include "rules/rule.h"

enum { MOST_ROUNDS_PASSED = 8 };

/* Steps of one stage that began one after another: all of it, or one turn of a loop. */
typedef struct {
    GPtrArray *steps;
    Stage *stage;
    Time began, ended;
    bool opaque; /* it may depend on others in ways that no trace shows */
    bool reported;
} Round;

typedef struct {
    GPtrArray *rounds;
    GHashTable *members; /* their steps and their stages */
} Group;

static Time length_of(const Round *round)
{
    return round->ended - round->began;
}

static void clear_round(void *round)
{
    g_ptr_array_unref(((Round *)round)->steps);
}

/* An input that came into being during the run may be any earlier step's work. */
static bool takes_unseen_output(const Workflow *workflow, const Step *step)
{
    FOR_EACH (Opening, opening, step->openings) {
        const File *file = opening->file;
        const Opening *first = file->openings->pdata[0];
        int64_t mtime = first->before.mtime;
        int64_t made = MAX(first->birth, mtime + (mtime % TIME_SECOND ? 0 : TIME_SECOND));
        if (file->edited_untraced ||
            (!file->creator && !(first->mode & TRACE_MODE_INHERITED) && made > workflow->wall))
            return true;
    }
    return false;
}

static GArray *find_rounds(const Workflow *workflow)
{
    GArray *rounds = g_array_new(false, true, sizeof(Round));
    g_array_set_clear_func(rounds, clear_round);
    Round *round = NULL;
    FOR_EACH (Step, step, workflow->steps) {
        if (step->incidental)
            continue;
        if (!round || round->stage != step->stage) {
            Round next = {g_ptr_array_new(), step->stage, step->began, step->ended, false, false};
            g_array_append_val(rounds, next);
            round = &g_array_index(rounds, Round, rounds->len - 1);
        }
        g_ptr_array_add(round->steps, step);
        round->ended = MAX(round->ended, step->ended);
        /* Steps inside one program pass values in memory, and one that died was cut short. */
        round->opaque |= step->declared || step->is_part || step->drives || !step->complete ||
                         step->failed || list_length(step->openings) == 0 ||
                         takes_unseen_output(workflow, step);
    }
    return rounds;
}

static void describe(Finding *finding, const Workflow *workflow, const Group *group, Time longest)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Round, round, group->rounds)
        g_ptr_array_add(names, (void *)round->stage->name);
    const char *stages = say_list(workflow, names);
    finding->message = g_strdup_printf("%s ran in turn, but none needs another's data.", stages);
    finding_advise(finding,
                   (Advice){.kind = ADVICE_RUN_TOGETHER, .seconds = time_seconds(longest)});
    finding_add_evidence(finding, "None opens, replaces or removes a file that another writes, and "
                                  "no other step links them.");
    if (workflow->plain_files)
        finding_add_unseen(finding,
                           "Pipes, sockets and steps that were not traced could link them.");
    else
        finding_add_unseen(finding, "Plain files were not traced, and one could link them: run "
                                    "under dayu-run to be sure.");
}

static void report(Inquiry *inquiry, const Group *group)
{
    const Workflow *workflow = inquiry->workflow;
    const Round *longest = NULL;
    Time total = 0;
    FOR_EACH (Round, round, group->rounds) {
        total += length_of(round);
        if (!longest || length_of(round) > length_of(longest))
            longest = round;
    }
    Time saved = longest ? total - length_of(longest) : 0;
    if (group->rounds->len < 2 || time_seconds(saved) < threshold(inquiry, INDEPENDENT_MIN_SECONDS))
        return;

    bool matters = time_seconds(saved) >= threshold(inquiry, INDEPENDENT_WARNING_SECONDS) &&
                   saved >= threshold(inquiry, INDEPENDENT_WARNING_SHARE) * workflow->duration;
    Finding *finding =
        inquiry_add(inquiry, matters && workflow->plain_files ? SEVERITY_WARNING : SEVERITY_NOTE,
                    workflow->plain_files ? CONFIDENCE_LIKELY : CONFIDENCE_POSSIBLE);
    finding->likeness = g_strdup("");
    finding->timed = true;
    FOR_EACH (Round, round, group->rounds) {
        double span = round == longest ? 0 : time_seconds(length_of(round));
        round->reported = true;
        FOR_EACH (Step, step, round->steps) {
            finding_add_step(finding, step);
            finding_save_waiting(finding, step, span / round->steps->len);
        }
    }
    describe(finding, workflow, group, total - saved);
    finding_doubt_if_trace_is_partial(finding, workflow);
}

static bool can_join(const Precedence *precedence, const Group *group, const Round *round)
{
    if (group->rounds->len == 0 || round->opaque)
        return false;
    const Round *first = g_ptr_array_index(group->rounds, 0);
    const Round *last = g_ptr_array_index(group->rounds, group->rounds->len - 1);
    return round->began >= last->ended && !g_hash_table_contains(group->members, round->stage) &&
           !precedence_binds(precedence, group->members, first->began, round->steps);
}

static void add_round(Group *group, Round *round)
{
    g_ptr_array_add(group->rounds, round);
    g_hash_table_add(group->members, round->stage);
    FOR_EACH (Step, step, round->steps)
        g_hash_table_add(group->members, step);
}

/* Where the next round's stage is still at work, a scheduler is filling slots as they come free. */
static void mark_interleaved(const Workflow *workflow, GArray *rounds)
{
    Round **previous = g_new0(Round *, list_length(workflow->stages));
    for (guint i = 0; i < rounds->len; i++) {
        Round *round = &g_array_index(rounds, Round, i);
        Round *before = previous[round->stage->index];
        if (before && before->ended > round->began)
            before->opaque = round->opaque = true;
        previous[round->stage->index] = round;
    }
    g_free(previous);
}

static void restart(Group *group)
{
    g_ptr_array_set_size(group->rounds, 0);
    g_hash_table_remove_all(group->members);
}

/* A short round between two long ones, such as a plot after training, should not hide them. */
static void pair_with_earlier(Inquiry *inquiry, const Precedence *precedence, Group *group,
                              GArray *rounds, guint place)
{
    Round *round = &g_array_index(rounds, Round, place), *partner = NULL;
    for (guint back = 1; back <= MIN(place, MOST_ROUNDS_PASSED); back++) {
        Round *earlier = round - back;
        restart(group);
        add_round(group, earlier);
        if (earlier->opaque || !can_join(precedence, group, round))
            break;
        if (!earlier->reported && (!partner || length_of(earlier) > length_of(partner)))
            partner = earlier;
    }
    if (!partner)
        return;
    restart(group);
    add_round(group, partner);
    add_round(group, round);
    report(inquiry, group);
}

static void run(Inquiry *inquiry)
{
    if (list_length(inquiry->workflow->stages) < 2)
        return;
    g_autoptr(Precedence) precedence = precedence_new(inquiry->lineage);
    g_autoptr(GArray) rounds = find_rounds(inquiry->workflow);
    mark_interleaved(inquiry->workflow, rounds);

    g_autoptr(GPtrArray) members = g_ptr_array_new();
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    Group group = {members, known};
    FOR_EACH_VALUE (Round, round, rounds) {
        if (!can_join(precedence, &group, round)) {
            report(inquiry, &group);
            restart(&group);
        }
        if (!round->opaque)
            add_round(&group, round);
    }
    report(inquiry, &group);

    FOR_EACH_VALUE (Round, round, rounds)
        if (!round->reported)
            pair_with_earlier(inquiry, precedence, &group, rounds, round_index);
}

const Rule independent_tasks_rule = {
    .name = "independent-tasks",
    .finds = "Stages ran in turn with no read-write, write-read or write-write conflict",
    .advises = "Run them together",
    .explanation =
        "Takes stages that ran one straight after another, and follows dependencies and conflicts "
        "through any other steps. Two steps conflict if they touch one file or name and either "
        "creates, writes, renames or removes it. Tasks declared inside a program are left alone, "
        "since they share memory. Its seconds are run time, not I/O time. Without the plain-file "
        "tracer it is a possible note.",
    .run = run,
};
