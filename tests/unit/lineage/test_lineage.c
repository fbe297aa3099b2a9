/* Versions, uses and phases of made-up workflows, against a simulation of each element. */
#include "lineage/lineage.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { STEPS = 5, DATASETS = 3, CELLS = 24 };

static GRand *dice;

static int roll(int low, int high)
{
    return g_rand_int_range(dice, low, high + 1);
}

/* Step 0 created the datasets. */
static Workflow *make_workflow(guint steps, guint datasets)
{
    Workflow *workflow = workflow_new();
    for (guint i = 0; i < steps; i++)
        g_ptr_array_add(workflow->steps,
                        g_memdup2(&(Step){.index = i, .ended = 1 << 30}, sizeof(Step)));
    static const Format format = {.name = "HDF5", .has_datasets = true};
    File *file = workflow_add_file(workflow, "/f.h5", &format, 0);
    for (guint i = 0; i < datasets; i++) {
        Dataset *dataset = workflow_add_dataset(workflow, file, DATASET_ARRAY, "/x", i);
        dataset_set_shape(dataset, 1, (int64_t[]){CELLS}, NULL);
        dataset->element_size = 1;
        dataset->creator = workflow->steps->pdata[0];
    }
    return workflow;
}

static void act(Workflow *workflow, guint step, guint dataset, int action, const char *selection,
                Time began, Time ended)
{
    Operation operation = {.selection = workflow_keep(workflow, selection),
                           .began = began,
                           .ended = ended,
                           .calls = 1,
                           .action = action};
    access_add(
        workflow_access(workflow, workflow->steps->pdata[step], workflow->datasets->pdata[dataset]),
        &operation);
}

static Lineage *analyze(Workflow *workflow)
{
    workflow_settle(workflow);
    Lineage *lineage = lineage_find(workflow);
    FOR_EACH (Dependency, dependency, lineage->dependencies)
        assert_true(dependency->from->level < dependency->to->level);
    FOR_EACH (Phase, phase, lineage->phases)
        if (phase->number)
            assert_true(((Phase *)lineage->phases->pdata[phase->index - 1])->level < phase->level);
    return lineage;
}

/* By dataset, producer and reader: a bit for each element that passed. */
typedef guint32 Passed[DATASETS][STEPS][STEPS];

static bool mark_box(const Box *box, void *bits)
{
    *(guint32 *)bits |= ((1u << box->length[0]) - 1) << box->start[0];
    return true;
}

static void collect(const Lineage *lineage, Passed passed)
{
    FOR_EACH (Version, version, lineage->versions)
        FOR_EACH (Use, use, version->uses)
            region_foreach_box(
                use->region, mark_box,
                &passed[version->dataset->index][version->producer->index][use->reader->index]);
}

/* Each operation takes effect at a random moment of its duration, which is at most `blur`. */
static void simulate(Workflow *workflow, int blur, int owners[DATASETS][CELLS], Passed passed)
{
    memset(owners, -1, sizeof(int[DATASETS][CELLS]));
    Time busy_until[STEPS] = {0};
    int step = 0;
    for (Time now = 100, stop = now + 10 * roll(1, 60); now < stop; now += 10) {
        step = roll(0, 2) ? roll(0, STEPS - 1) : step;
        int dataset = roll(0, DATASETS - 1), action = roll(0, blur ? 19 : 20) / 10;
        int stride = roll(1, 3), first = roll(0, CELLS - 1);
        int last = first + roll(0, (CELLS - 1 - first) / stride) * stride;
        if (busy_until[step] >= now)
            continue;
        g_autofree char *text = action == TRACE_RESIZE
                                    ? g_strdup_printf("0:%d", first + 1)
                                    : g_strdup_printf("%d:%d:%d", first, last + 1, stride);
        Time began = now - roll(0, blur);
        began = MAX(began, busy_until[step] + 1);
        busy_until[step] = now + roll(0, blur);
        act(workflow, step, dataset, action, text, began, busy_until[step]);
        if (action == TRACE_RESIZE) {
            act(workflow, step, dataset, action, "0:24", now + 1, now + 1);
            for (int cell = first + 1; cell < CELLS; cell++)
                owners[dataset][cell] = -1;
            continue;
        }
        for (int cell = first; cell <= last; cell += stride) {
            int *owner = &owners[dataset][cell];
            if (action == TRACE_WRITE)
                *owner = step;
            else if (*owner >= 0 && *owner != step)
                passed[dataset][*owner][step] |= 1u << cell;
        }
    }
}

static bool has_live_version(const Lineage *lineage, const Dataset *dataset, int step)
{
    FOR_EACH (Version, version, dataset_versions(lineage, dataset))
        if ((int)version->producer->index == step && version->overwritten == TIME_NEVER)
            return true;
    return false;
}

static void ordered_operations_agree_with_the_simulation(void **state)
{
    (void)state;
    for (int round = 0; round < 1500; round++) {
        g_autoptr(Workflow) workflow = make_workflow(STEPS, DATASETS);
        Passed expected = {0}, found = {0};
        int owners[DATASETS][CELLS];
        simulate(workflow, 0, owners, expected);
        g_autoptr(Lineage) lineage = analyze(workflow);
        collect(lineage, found);
        assert_int_equal(memcmp(expected, found, sizeof found), 0);
        FOR_EACH (Version, version, lineage->versions)
            assert_false(version->ambiguous);
        FOR_EACH (Dataset, dataset, workflow->datasets) {
            bool survives[STEPS + 1] = {0};
            for (int cell = 0; cell < CELLS; cell++)
                survives[owners[dataset->index][cell] + 1] = true;
            for (int step = 0; step < STEPS; step++)
                assert_int_equal(has_live_version(lineage, dataset, step), survives[step + 1]);
        }
    }
}

static void races_credit_at_least_the_truth(void **state)
{
    (void)state;
    for (int round = 0; round < 1500; round++) {
        g_autoptr(Workflow) workflow = make_workflow(STEPS, DATASETS);
        Passed expected = {0}, found = {0};
        int owners[DATASETS][CELLS];
        simulate(workflow, 45, owners, expected);
        g_autoptr(Lineage) lineage = analyze(workflow);
        collect(lineage, found);
        for (size_t i = 0; i < sizeof found / sizeof(guint32); i++)
            assert_int_equal(((guint32 *)expected)[i] & ~((guint32 *)found)[i], 0);
    }
}

static Version *version_at(const Lineage *lineage, guint index)
{
    return lineage->versions->pdata[index];
}

static void an_unknown_write_displaces_nothing(void **state)
{
    (void)state;
    g_autoptr(Workflow) workflow = make_workflow(3, 1);
    act(workflow, 0, 0, TRACE_WRITE, "0:24", 1, 2);
    act(workflow, 1, 0, TRACE_WRITE, NULL, 3, 4);
    act(workflow, 2, 0, TRACE_READ, "5", 5, 6);
    g_autoptr(Lineage) lineage = analyze(workflow);
    assert_int_equal(lineage->dependencies->len, 2);
    assert_true(version_at(lineage, 0)->overwritten == TIME_NEVER);
    assert_true(((Use *)version_at(lineage, 0)->uses->pdata[0])->ambiguous);
}

static void only_what_was_there_before_is_an_input(void **state)
{
    (void)state;
    g_autoptr(Workflow) workflow = make_workflow(2, 2);
    ((Dataset *)workflow->datasets->pdata[1])->creator = NULL;
    for (guint dataset = 0; dataset < 2; dataset++) {
        act(workflow, 1, dataset, TRACE_WRITE, "0:4", 3, 4);
        act(workflow, 1, dataset, TRACE_READ, "0:10", 5, 6);
    }
    g_autoptr(Lineage) lineage = analyze(workflow);
    assert_int_equal(lineage->versions->len, 3);
    assert_true(version_at(lineage, 0)->read_back);
    assert_null(version_at(lineage, 1)->producer);
    assert_int_equal(version_at(lineage, 1)->bytes, 6);
}

/* The reader takes everything again after each append, and answers once at the end or never. */
static void a_stream_stays_one_version(void **state)
{
    (void)state;
    for (guint answers = 0; answers < 2; answers++) {
        g_autoptr(Workflow) workflow = make_workflow(2, 2);
        for (int row = 0; row < 200; row++) {
            g_autofree char *all = g_strdup_printf("0:%d", row + 1);
            g_autofree char *one = g_strdup_printf("%d", row);
            act(workflow, 0, 0, TRACE_WRITE, one, 10 * row, 10 * row + 1);
            act(workflow, 1, 0, TRACE_READ, all, 10 * row + 5, 10 * row + 6);
        }
        if (answers) {
            act(workflow, 1, 1, TRACE_WRITE, "0", 3000, 3001);
            act(workflow, 0, 1, TRACE_READ, "0", 3002, 3003);
        }
        g_autoptr(Lineage) lineage = analyze(workflow);
        assert_int_equal(lineage->versions->len, 1 + answers);
        assert_int_equal(lineage->phases->len, 2 + answers);
        assert_int_equal(((Dependency *)lineage->dependencies->pdata[0])->bytes, 200);
    }
}

static void a_reader_of_many_versions_still_sees_a_change(void **state)
{
    (void)state;
    enum { WRITERS = 100, READER = WRITERS + 1 };
    g_autoptr(Workflow) workflow = make_workflow(WRITERS + 2, 1);
    for (guint writer = 0; writer < WRITERS; writer++) {
        g_autofree char *own = g_strdup_printf("%u", writer);
        act(workflow, writer, 0, TRACE_WRITE, own, 2 * writer, 2 * writer + 1);
    }
    act(workflow, READER, 0, TRACE_READ, "0:200", 1000, 1001);
    act(workflow, WRITERS, 0, TRACE_WRITE, "7;150", 1002, 1003);
    act(workflow, READER, 0, TRACE_READ, "0:200", 1004, 1005);
    g_autoptr(Lineage) lineage = analyze(workflow);
    assert_int_equal(lineage->dependencies->len, WRITERS + 1);
    assert_int_equal(((Dependency *)lineage->dependencies->pdata[WRITERS])->bytes, 2);
    assert_int_equal(((Use *)version_at(lineage, 0)->uses->pdata[0])->last, 1005);
}

/* All at once, each step writes every CROWD-th cell and reads those of the next. */
static void a_crowd_races_only_where_it_meets(void **state)
{
    (void)state;
    enum { CROWD = 300 };
    g_autoptr(Workflow) workflow = make_workflow(CROWD, 1);
    for (guint step = 0; step < CROWD; step++) {
        g_autofree char *own = g_strdup_printf("%u:%u:%d", step, step + 3 * CROWD + 1, CROWD);
        g_autofree char *next = g_strdup_printf("%u:%u:%d", step + 1, step + 3 * CROWD + 2, CROWD);
        if (step + 1 < CROWD)
            act(workflow, step, 0, TRACE_READ, next, 0, 5000);
        act(workflow, step, 0, TRACE_WRITE, own, 1 + step, 5000);
    }
    g_autoptr(Lineage) lineage = analyze(workflow);
    assert_int_equal(lineage->dependencies->len, CROWD - 1);
    FOR_EACH (Dependency, dependency, lineage->dependencies) {
        assert_int_equal(dependency->from->step->index, dependency->to->step->index + 1);
        assert_int_equal(dependency->bytes, 4);
        assert_true(((Use *)dependency->uses->pdata[0])->ambiguous);
    }
}

static void all_who_race_over_one_cell_may_have_seen_each_other(void **state)
{
    (void)state;
    enum { CROWD = 60 };
    g_autoptr(Workflow) workflow = make_workflow(CROWD, 1);
    for (guint step = 0; step < CROWD; step++) {
        act(workflow, step, 0, TRACE_READ, "3", step, 5000);
        act(workflow, step, 0, TRACE_WRITE, "3", 1000 + step, 5000);
    }
    g_autoptr(Lineage) lineage = analyze(workflow);
    assert_int_equal(lineage->versions->len, CROWD);
    FOR_EACH (Version, version, lineage->versions) {
        assert_true(version->ambiguous);
        assert_int_equal(version->uses->len, CROWD - 1);
    }
}

/* Each step reads a stretch and writes another, all at once. Then as many read it all. */
static void a_great_race_lists_few_uses_and_says_so(void **state)
{
    (void)state;
    enum { CROWD = 3000 };
    for (int spread = 0; spread <= CROWD; spread += CROWD) {
        g_autoptr(Workflow) workflow = make_workflow(2 * CROWD, 1);
        for (guint step = 0; step < CROWD; step++) {
            for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
                g_autofree char *stretch =
                    g_strdup_printf("%d:%d", roll(0, spread), CROWD + 1 + roll(0, spread));
                act(workflow, step, 0, action, stretch, action * CROWD + step, 10 * CROWD);
            }
            act(workflow, CROWD + step, 0, TRACE_READ, "3000", 11 * CROWD, 12 * CROWD);
        }
        g_autoptr(Lineage) lineage = analyze(workflow);
        assert_int_in_range(lineage->dependencies->len, CROWD, 200 * CROWD);
        FOR_EACH (Version, version, lineage->versions) {
            assert_true(version->ambiguous && version->overwritten == TIME_NEVER);
            assert_true(version->crowded || version->uses->len == 2 * CROWD - 1);
            FOR_EACH (Use, use, version->uses)
                assert_true(use->ambiguous);
        }
        for (guint step = CROWD; step < 2 * CROWD; step++)
            assert_non_null(lineage->of_step[step].inputs);
    }
}

static void one_write_that_races_with_many_readers_lists_them_all(void **state)
{
    (void)state;
    enum { READERS = 100000 };
    g_autoptr(Workflow) workflow = make_workflow(1 + READERS, 1);
    act(workflow, 0, 0, TRACE_WRITE, "0:24", 0, 10);
    for (guint step = 1; step <= READERS; step++)
        act(workflow, step, 0, TRACE_READ, "3", 1, 9);
    g_autoptr(Lineage) lineage = analyze(workflow);
    assert_int_equal(lineage->dependencies->len, READERS);
    assert_false(version_at(lineage, 0)->crowded);
}

/* They all run at once and update one cell under a lock, but for the first's last write. */
static void many_who_take_turns_race_only_where_they_overlap(void **state)
{
    (void)state;
    enum { CROWD = 5000, TURNS = 3 * CROWD };
    g_autoptr(Workflow) workflow = make_workflow(CROWD, 1);
    for (guint turn = 0; turn < TURNS; turn++) {
        act(workflow, turn % CROWD, 0, TRACE_READ, "3", 10 * turn, 10 * turn + 1);
        act(workflow, turn % CROWD, 0, TRACE_WRITE, "3", 10 * turn + 2, 10 * turn + 3);
    }
    act(workflow, 0, 0, TRACE_WRITE, "3", 10 * TURNS - 11, 10 * TURNS - 9);
    g_autoptr(Lineage) lineage = analyze(workflow);
    guint ambiguous = 0;
    FOR_EACH (Version, version, lineage->versions)
        ambiguous += version->ambiguous;
    assert_int_equal(lineage->dependencies->len, TURNS);
    assert_int_equal(ambiguous, 2);
}

static void a_version_holds_just_its_own_writes(void **state)
{
    (void)state;
    g_autoptr(Workflow) workflow = make_workflow(2, 1);
    act(workflow, 0, 0, TRACE_WRITE, "0:4", 1, 2);
    act(workflow, 0, 0, TRACE_WRITE, "", 3, 4);
    act(workflow, 0, 0, TRACE_WRITE, "8:10", 5, 6);
    act(workflow, 1, 0, TRACE_READ, "0:24", 7, 8);
    act(workflow, 0, 0, TRACE_WRITE, "3", 9, 10);
    act(workflow, 0, 0, TRACE_READ, "20", 11, 12);
    act(workflow, 0, 0, TRACE_WRITE, "20:22", 13, 14);
    g_autoptr(Lineage) lineage = analyze(workflow);
    assert_int_equal(lineage->versions->len, 2);
    guint32 cells[2] = {0};
    FOR_EACH (Version, version, lineage->versions)
        region_foreach_box(version->region, mark_box, &cells[version_index]);
    assert_int_equal(cells[0], 0x30f);
    assert_int_equal(cells[1], 0x300008);
}

static void a_token_leads_to_its_holder_of_the_time(void **state)
{
    (void)state;
    enum { HOLDERS = 9 };
    g_autoptr(Workflow) workflow = make_workflow(1, HOLDERS);
    FOR_EACH (Dataset, dataset, workflow->datasets) {
        dataset->token = 800;
        dataset->created = 10 * (Time)(dataset_index + 1);
        workflow_index_token(workflow, dataset);
    }
    for (Time time = 0; time < 120; time++)
        assert_ptr_equal(workflow_dataset_at(workflow, workflow->files->pdata[0], 800, time),
                         workflow->datasets->pdata[CLAMP(time / 10 - 1, 0, HOLDERS - 1)]);
}

static void a_long_ring_splits_one_step(void **state)
{
    (void)state;
    enum { RING = 100000 };
    g_autoptr(Workflow) workflow = make_workflow(RING, 1);
    act(workflow, 0, 0, TRACE_WRITE, "0", 0, 1);
    for (guint turn = 1; turn <= RING; turn++) {
        act(workflow, turn % RING, 0, TRACE_READ, "0", 10 * turn, 10 * turn + 1);
        act(workflow, turn % RING, 0, TRACE_WRITE, "0", 10 * turn + 2, 10 * turn + 3);
    }
    g_autoptr(Lineage) lineage = analyze(workflow);
    assert_int_equal(lineage->phases->len, RING + 1);
    assert_int_equal(((Phase *)lineage->phases->pdata[1])->level, RING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordered_operations_agree_with_the_simulation),
        cmocka_unit_test(races_credit_at_least_the_truth),
        cmocka_unit_test(an_unknown_write_displaces_nothing),
        cmocka_unit_test(only_what_was_there_before_is_an_input),
        cmocka_unit_test(a_stream_stays_one_version),
        cmocka_unit_test(a_reader_of_many_versions_still_sees_a_change),
        cmocka_unit_test(a_crowd_races_only_where_it_meets),
        cmocka_unit_test(all_who_race_over_one_cell_may_have_seen_each_other),
        cmocka_unit_test(a_great_race_lists_few_uses_and_says_so),
        cmocka_unit_test(one_write_that_races_with_many_readers_lists_them_all),
        cmocka_unit_test(many_who_take_turns_race_only_where_they_overlap),
        cmocka_unit_test(a_version_holds_just_its_own_writes),
        cmocka_unit_test(a_token_leads_to_its_holder_of_the_time),
        cmocka_unit_test(a_long_ring_splits_one_step),
    };
    dice = g_rand_new_with_seed(2);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    g_rand_free(dice);
    return failures;
}
