/* The rules on made-up workflows, in which one step writes a table's rows and others read some. */
#include "rules/rule.h"
#include "sites/sites.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ROWS = 64, ROW_BYTES = 1 << 20, DATASETS = 3 };
static const Time second = 1000000000;

/* Each step is a task and a stage of its own, and has the file open for one second. */
static Step *add_step(Workflow *workflow, const char *name, unsigned mode)
{
    guint index = workflow->steps->len;
    Time began = index * second, ended = began + second - 1;
    Process *process = g_new(Process, 1);
    Task *task = g_new(Task, 1);
    Stage *stage = g_new(Stage, 1);
    Step *step = g_new(Step, 1);
    Opening *opening = g_new(Opening, 1);
    *process = (Process){.index = index, .rank = -1, .began = began, .ended = ended};
    process->host = process->machine = "node";
    process->uid = process->command = name;
    process->directory = "/nowhere";
    process->source = "/nowhere/trace/made-up.sqlite";
    process->finished = process->plain_files = true;
    *task = (Task){.index = index, .began = began, .ended = ended, .complete = true};
    *stage = (Stage){.index = index, .name = name, .began = began, .ended = ended};
    *step = (Step){.index = index, .task = task, .stage = stage, .began = began, .ended = ended};
    task->id = task->name = step->id = step->name = step->label = step->quoted = name;
    step->complete = true;
    *opening = (Opening){.step = step, .process = process, .opened = began, .closed = ended};
    opening->file = workflow->files->pdata[0];
    opening->path = opening->file->path;
    opening->mode = TRACE_MODE_READ | mode;
    list_add(&process->openings, opening);
    list_add(&step->openings, opening);
    list_add(&opening->file->openings, opening);
    list_add(&step->processes, process);
    list_add(&task->processes, process);
    list_add(&task->steps, step);
    list_add(&stage->steps, step);
    g_ptr_array_add(workflow->processes, process);
    g_ptr_array_add(workflow->tasks, task);
    g_ptr_array_add(workflow->stages, stage);
    g_ptr_array_add(workflow->steps, step);
    g_array_append_vals(workflow->threads, &(Thread){.process = process}, 1);
    workflow->duration = ended;
    return step;
}

static void move_rows(Workflow *workflow, Step *step, guint dataset, int action, int first,
                      int rows)
{
    Access *access = workflow_access(workflow, step, workflow->datasets->pdata[dataset]);
    Time began = step->began + 1000 * (1 + (access->operations ? access->operations->len : 0));
    g_autofree char *selection = g_strdup_printf("%d:%d", first, first + rows);
    access_add(access, &(Operation){.selection = workflow_keep(workflow, selection),
                                    .began = began,
                                    .ended = began + 500,
                                    .bytes = (int64_t)rows * ROW_BYTES,
                                    .seconds = 0.001F * (float)rows,
                                    .calls = 1,
                                    .thread = step->index,
                                    .action = action});
}

static Workflow *written_tables(void)
{
    static const Format format = {.name = "HDF5", .has_datasets = true};
    static const char *const names[DATASETS] = {"/a", "/b", "/c"};
    Workflow *workflow = workflow_new();
    workflow->sites = workflow_own(workflow, sites_new(), (GDestroyNotify)sites_free);
    workflow->complete = workflow->plain_files = true;
    File *file = workflow_add_file(workflow, "/nowhere/tables.h5", &format, 0);
    file->creator = add_step(workflow, "write", TRACE_MODE_WRITE | TRACE_MODE_FRESH);
    for (guint i = 0; i < DATASETS; i++) {
        Dataset *dataset = workflow_add_dataset(workflow, file, DATASET_ARRAY, names[i], i);
        dataset_set_shape(dataset, 1, (int64_t[]){ROWS}, NULL);
        dataset->element_size = ROW_BYTES;
        dataset->creator = file->creator;
        move_rows(workflow, file->creator, i, TRACE_WRITE, 0, ROWS);
    }
    return workflow;
}

static int compare_lines(const void *one, const void *other)
{
    return g_strcmp0(*(char *const *)one, *(char *const *)other);
}

/* A line for each finding of `rule`, when only `chosen` runs, or all do. */
static char *findings_of(const Lineage *lineage, const char *rule, const char *chosen)
{
    Settings settings;
    settings_init(&settings);
    char *only[] = {(char *)chosen, NULL};
    settings.only = chosen ? only : NULL;
    g_autoptr(Facts) facts = facts_new(lineage, &settings);
    g_autoptr(GPtrArray) findings = rules_run(facts);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Finding, finding, findings) {
        assert_true(finding->message && finding->evidence->len && finding->advice->len);
        const Dataset *dataset = g_array_index(finding->subjects, Subject, 0).dataset;
        if (g_str_equal(finding->rule, rule))
            g_ptr_array_add(lines, g_strdup_printf("%s %s", dataset ? dataset->name : "file",
                                                   confidence_name(finding->confidence)));
    }
    g_ptr_array_sort(lines, compare_lines);
    g_ptr_array_add(lines, NULL);
    return g_strjoinv(", ", (char **)lines->pdata);
}

static void expect(Workflow *workflow, const char *rule, const char *expected)
{
    workflow_settle(workflow);
    Lineage *lineage = lineage_find(workflow);
    g_autofree char *found = findings_of(lineage, rule, NULL);
    assert_string_equal(found, expected);
    lineage_free(lineage);
    workflow_free(workflow);
}

static Workflow *one_table_read(void)
{
    Workflow *workflow = written_tables();
    move_rows(workflow, add_step(workflow, "read", 0), 0, TRACE_READ, 0, ROWS);
    return workflow;
}

static void what_a_reader_passes_over_is_unused(void **state)
{
    (void)state;
    expect(one_table_read(), "unused-output", "/b likely, /c likely");
}

static void the_last_output_is_a_result(void **state)
{
    (void)state;
    expect(written_tables(), "unused-output", "");
}

static void what_is_written_over_unread_is_certainly_unused(void **state)
{
    (void)state;
    Workflow *workflow = written_tables();
    move_rows(workflow, add_step(workflow, "again", TRACE_MODE_WRITE), 1, TRACE_WRITE, 0, ROWS);
    Step *reader = add_step(workflow, "read", 0);
    for (guint i = 0; i < DATASETS; i++)
        move_rows(workflow, reader, i, TRACE_READ, 0, ROWS);
    expect(workflow, "unused-output", "/b certain");
}

static void a_trace_with_losses_proves_nothing_unused(void **state)
{
    (void)state;
    Workflow *workflow = one_table_read();
    workflow->lossy = true;
    workflow->complete = false;
    expect(workflow, "unused-output", "/b possible, /c possible");
}

static void values_read_again_and_again(void **state)
{
    (void)state;
    Workflow *workflow = one_table_read();
    for (int i = 0; i < 8; i++)
        move_rows(workflow, workflow->steps->pdata[1], 0, TRACE_READ, 0, ROWS);
    expect(workflow, "repeated-read", "/a certain");
    expect(one_table_read(), "repeated-read", "");
}

static void no_rule_depends_on_which_others_run(void **state)
{
    (void)state;
    static const char *const names[] = {"first", "second", "third", "fourth"};
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    int findings = 0;
    for (int round = 0; round < 40; round++) {
        g_autoptr(Workflow) workflow = written_tables();
        for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
            Step *step = add_step(workflow, names[i], TRACE_MODE_WRITE);
            for (int moves = g_rand_int_range(dice, 1, 12); moves; moves--) {
                int first = g_rand_int_range(dice, 0, ROWS);
                int rows = g_rand_int_range(dice, 1, ROWS - first + 1);
                int action = g_rand_int_range(dice, 0, 4) ? TRACE_READ : TRACE_WRITE;
                move_rows(workflow, step, g_rand_int_range(dice, 0, DATASETS), action, first, rows);
            }
        }
        workflow_settle(workflow);
        Lineage *lineage = lineage_find(workflow);
        for (const Rule *const *rule = all_rules; *rule; rule++) {
            g_autofree char *among_all = findings_of(lineage, (*rule)->name, NULL);
            g_autofree char *alone = findings_of(lineage, (*rule)->name, (*rule)->name);
            assert_string_equal(alone, among_all);
            findings += *alone != 0;
        }
        lineage_free(lineage);
    }
    assert_true(findings > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_reader_passes_over_is_unused),
        cmocka_unit_test(the_last_output_is_a_result),
        cmocka_unit_test(what_is_written_over_unread_is_certainly_unused),
        cmocka_unit_test(a_trace_with_losses_proves_nothing_unused),
        cmocka_unit_test(values_read_again_and_again),
        cmocka_unit_test(no_rule_depends_on_which_others_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
