/* independent-tasks: stages that waited for each other without need.
 *
 * Only steps that are near in time are compared. If each must follow the one before it, they are in
 * their only possible order. */
#include "rules/precedence.h"
#include "rules/savings.h"

enum { MOST_STEPS_PASSED = 8 };

/* Tasks of one stage that began one after another: a stage, or one round of it. */
typedef struct {
    GPtrArray *tasks;
    Stage *stage;
    Time began, ended;
    bool opaque; /* it may depend on others in ways that no trace shows */
    bool reported;
} Step;

typedef struct {
    GPtrArray *steps;
    GHashTable *members; /* their tasks and their stages */
} Group;

static Time length_of(const Step *step)
{
    return step->ended - step->began;
}

static void clear_step(void *step)
{
    g_ptr_array_unref(((Step *)step)->tasks);
}

static GArray *find_steps(const Workflow *workflow)
{
    GArray *steps = g_array_new(false, true, sizeof(Step));
    g_array_set_clear_func(steps, clear_step);
    Step *step = NULL;
    FOR_EACH (Task, task, workflow->tasks) {
        if (!step || step->stage != task->stage) {
            Step next = {g_ptr_array_new(), task->stage, task->began, task->ended, false, false};
            g_array_append_val(steps, next);
            step = &g_array_index(steps, Step, steps->len - 1);
        }
        g_ptr_array_add(step->tasks, task);
        step->ended = MAX(step->ended, task->ended);
        /* Tasks inside one program pass values in memory, and one that died was cut short. */
        step->opaque |=
            task->declared || !task->complete || task->failed || list_length(task->openings) == 0;
    }
    return steps;
}

static void describe(Finding *finding, const Workflow *workflow, const Group *group, Time longest)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Step, step, group->steps)
        g_ptr_array_add(names, (void *)step->stage->name);
    const char *stages = say_list(workflow, names);
    finding->message = g_strdup_printf("%s ran in turn, but none needs another's data.", stages);
    finding->advice = g_strdup_printf("Run them together, given the cores: %s in place of %s.",
                                      say_seconds(time_seconds(longest)).text,
                                      say_seconds(time_seconds(longest) + finding->seconds).text);
    finding_add_evidence(finding, "None opens, replaces or removes a file that another writes, and "
                                  "no other task links them.");
    if (workflow->plain_files)
        finding_add_unseen(finding,
                           "Pipes, sockets and tasks that were not traced could link them.");
    else
        finding_add_unseen(finding, "Plain files were not traced, and one could link them: run "
                                    "under dayu-run to be sure.");
}

static void report(Analysis *analysis, const Group *group)
{
    const Workflow *workflow = analysis->workflow;
    const Step *longest = NULL;
    Time total = 0;
    FOR_EACH (Step, step, group->steps) {
        total += length_of(step);
        if (!longest || length_of(step) > length_of(longest))
            longest = step;
    }
    Time saved = longest ? total - length_of(longest) : 0;
    if (group->steps->len < 2 || time_seconds(saved) < threshold(analysis, INDEPENDENT_MIN_SECONDS))
        return;

    bool matters = time_seconds(saved) >= threshold(analysis, INDEPENDENT_WARNING_SECONDS) &&
                   saved >= threshold(analysis, INDEPENDENT_WARNING_SHARE) * workflow->duration;
    Finding *finding =
        analysis_add(analysis, matters && workflow->plain_files ? SEVERITY_WARNING : SEVERITY_NOTE,
                     workflow->plain_files ? CONFIDENCE_LIKELY : CONFIDENCE_POSSIBLE);
    finding->likeness = g_strdup("");
    finding->timed = true;
    FOR_EACH (Step, step, group->steps) {
        double span = step == longest ? 0 : time_seconds(length_of(step));
        step->reported = true;
        FOR_EACH (Task, task, step->tasks) {
            finding_add_task(finding, task);
            finding_save_waiting(finding, task, span / step->tasks->len);
        }
    }
    describe(finding, workflow, group, total - saved);
    finding_doubt_if_trace_is_partial(finding, workflow);
}

static bool can_join(const Precedence *precedence, const Group *group, const Step *step)
{
    if (group->steps->len == 0 || step->opaque)
        return false;
    const Step *first = g_ptr_array_index(group->steps, 0);
    const Step *last = g_ptr_array_index(group->steps, group->steps->len - 1);
    return step->began >= last->ended && !g_hash_table_contains(group->members, step->stage) &&
           !precedence_binds(precedence, group->members, first->began, step->tasks);
}

static void add_step(Group *group, Step *step)
{
    g_ptr_array_add(group->steps, step);
    g_hash_table_add(group->members, step->stage);
    FOR_EACH (Task, task, step->tasks)
        g_hash_table_add(group->members, task);
}

/* Where the next step's stage is still at work, a scheduler is filling slots as they come free. */
static void mark_interleaved(const Workflow *workflow, GArray *steps)
{
    Step **previous = g_new0(Step *, list_length(workflow->stages));
    for (guint i = 0; i < steps->len; i++) {
        Step *step = &g_array_index(steps, Step, i);
        Step *before = previous[step->stage->index];
        if (before && before->ended > step->began)
            before->opaque = step->opaque = true;
        previous[step->stage->index] = step;
    }
    g_free(previous);
}

static void restart(Group *group)
{
    g_ptr_array_set_size(group->steps, 0);
    g_hash_table_remove_all(group->members);
}

/* A short step between two long ones, such as a plot after training, should not hide them. */
static void pair_with_earlier(Analysis *analysis, const Precedence *precedence, Group *group,
                              GArray *steps, guint place)
{
    Step *step = &g_array_index(steps, Step, place), *partner = NULL;
    for (guint back = 1; back <= MIN(place, MOST_STEPS_PASSED); back++) {
        Step *earlier = step - back;
        restart(group);
        add_step(group, earlier);
        if (earlier->opaque || !can_join(precedence, group, step))
            break;
        if (!earlier->reported && (!partner || length_of(earlier) > length_of(partner)))
            partner = earlier;
    }
    if (!partner)
        return;
    restart(group);
    add_step(group, partner);
    add_step(group, step);
    report(analysis, group);
}

static void run(Analysis *analysis)
{
    if (list_length(analysis->workflow->stages) < 2)
        return;
    g_autoptr(Precedence) precedence = precedence_new(analysis->workflow);
    g_autoptr(GArray) steps = find_steps(analysis->workflow);
    mark_interleaved(analysis->workflow, steps);

    g_autoptr(GPtrArray) members = g_ptr_array_new();
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    Group group = {members, known};
    FOR_EACH_VALUE (Step, step, steps) {
        if (!can_join(precedence, &group, step)) {
            report(analysis, &group);
            restart(&group);
        }
        if (!step->opaque)
            add_step(&group, step);
    }
    report(analysis, &group);

    FOR_EACH_VALUE (Step, step, steps)
        if (!step->reported)
            pair_with_earlier(analysis, precedence, &group, steps, step_index);
}

const Rule independent_tasks_rule = {
    .name = "independent-tasks",
    .finds = "Stages ran in turn with no read-write, write-read or write-write conflict",
    .advises = "Run them together",
    .explanation =
        "Takes stages that ran one straight after another, and follows dependencies and conflicts "
        "through any other tasks. Two tasks conflict if they touch one file or name and either "
        "creates, writes, renames or removes it. Tasks declared inside a program are left alone, "
        "since they share memory. Its seconds are run time, not I/O time. Without the plain-file "
        "tracer it is a possible note.",
    .run = run,
};
