/* Folders of made-up trace files, loaded and merged. */
#include "load/merge.h"
#include "load/recording.h"
#include "trace/writer.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

static char *folder;
static int descriptor;
static struct trace_writer *writer;

static int enter_folder(void **state)
{
    (void)state;
    folder = g_dir_make_tmp("dayu-load-XXXXXX", NULL);
    return !folder || chdir(folder) != 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int remove_folder(void **state)
{
    (void)state;
    int result = nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_free(folder);
    return result;
}

static void begin_file(const char *name)
{
    descriptor = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    writer = trace_writer_open(descriptor);
}

static void end_file(void)
{
    assert_int_equal(trace_writer_close(writer), 0);
    close(descriptor);
}

#define ADD(table, type, ...) trace_writer_add(writer, table, &(struct type){__VA_ARGS__})

static void write_process(const char *name, const char *uid, int64_t ended)
{
    begin_file(name);
    ADD(TRACE_PROCESS, trace_process, .uid = uid, .ended = ended);
    end_file();
}

static Recordings *load(char *path)
{
    Recordings *recordings = load_recordings(&path, 1, INT64_MAX, NULL);
    assert_non_null(recordings);
    return recordings;
}

static const Recording *find(const Recordings *all, const char *uid)
{
    FOR_EACH (Recording, recording, all->list)
        if (g_str_equal(recording->row.uid, uid))
            return recording;
    fail_msg("no process %s", uid);
    return NULL;
}

static void rows_sit_at_their_ids_and_operations_in_batches(void **state)
{
    (void)state;
    begin_file("a.sqlite");
    ADD(TRACE_PROCESS, trace_process, .uid = "one");
    ADD(TRACE_FILE, trace_file, .id = 3, .path = "/third");
    ADD(TRACE_FILE, trace_file, .id = 1, .path = "/first");
    for (int call = 0; call < 6; call++)
        ADD(TRACE_OPERATION, trace_operation, "0:4", .time = 10 * call, .busy = 2, .idle = 3,
            .dataset = 1 + call % 2, .task = 1, .calls = 1);
    ADD(TRACE_PROCESS, trace_process, .uid = "two");
    ADD(TRACE_OPERATION, trace_operation, .dataset = 1, .task = 1, .calls = 1);
    end_file();

    g_autoptr(Recordings) all = load(".");
    const Recording *one = find(all, "one"), *two = find(all, "two");
    const struct trace_file *files = (const void *)one->files->data;
    assert_string_equal(files[0].path, "/first");
    assert_int_equal(files[1].id, 0);
    assert_string_equal(files[2].path, "/third");
    assert_int_equal(one->last_time, 55);
    assert_int_equal(one->batches->len, 2);
    FOR_EACH_VALUE (Batch, batch, one->batches)
        assert_int_equal(batch->operations->len, 3);
    const GArray *unknown = g_array_index(two->batches, Batch, 0).operations;
    assert_int_equal(unknown->len, 1);
    assert_true(g_array_index(unknown, Operation, 0).inexact);
}

static void of_a_process_met_twice_the_fuller_is_kept(void **state)
{
    (void)state;
    for (int64_t first = 1; first <= 9; first += 8) {
        write_process("a.sqlite", "same", first);
        write_process("b.sqlite", "same", 10 - first);
        g_autoptr(Recordings) all = load(".");
        assert_int_equal(all->list->len, 1);
        assert_int_equal(find(all, "same")->row.ended, 9);
    }
}

static void folders_are_searched_once_and_only_for_trace_names(void **state)
{
    (void)state;
    assert_int_equal(g_mkdir_with_parents("node/deep", 0777), 0);
    assert_int_equal(symlink("..", "node/loop"), 0);
    write_process("node/deep/a.sqlite", "found", 1);
    write_process("b.tmp", "unfinished", 1);
    write_process("b.part", "partial", 1);
    g_autoptr(Recordings) all = load(".");
    assert_int_equal(all->list->len + all->skipped->len, 1);
    assert_string_equal(find(all, "found")->source, "./node/deep/a.sqlite");
}

static void an_impossible_row_skips_its_file_and_names_its_table(void **state)
{
    (void)state;
    const struct {
        enum trace_table table;
        const void *row;
        const char *name;
    } cases[] = {
        {TRACE_TASK, &(struct trace_task){.id = 1}, "task"},
        {TRACE_FILE, &(struct trace_file){"/f", .id = INT32_MAX}, "file"},
        {TRACE_DATASET, &(struct trace_dataset){.id = 1, .layout = 99}, "dataset"},
        {TRACE_OPERATION, &(struct trace_operation){.axis = TRACE_MAX_RANK}, "operation"},
        {TRACE_EVENT, &(struct trace_event){.time = INT64_MAX}, "event"},
        {TRACE_FRAME, &(struct trace_frame){.id = 0}, "frame"},
    };
    write_process("good.sqlite", "good", 1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        begin_file("bad.sqlite");
        ADD(TRACE_PROCESS, trace_process, .uid = "bad");
        trace_writer_add(writer, cases[i].table, cases[i].row);
        end_file();
        g_autoptr(Recordings) all = load(".");
        assert_int_equal(all->list->len, 1);
        assert_int_equal(all->skipped->len, 1);
        assert_non_null(strstr(g_array_index(all->skipped, Skipped, 0).cause, cases[i].name));
    }
}

static void nothing_readable_is_an_error_with_the_cause(void **state)
{
    (void)state;
    g_autoptr(GError) error = NULL;
    assert_true(g_file_set_contents("a.spool", "words", -1, NULL));
    assert_null(load_recordings(&folder, 1, INT64_MAX, &error));
    assert_non_null(strstr(error->message, "a.spool: it is not a DaYu trace"));
}

static void a_merge_keeps_each_process_once_and_remembers_what_it_skipped(void **state)
{
    (void)state;
    write_process("a.sqlite", "one", 1);
    write_process("b.sqlite", "one", 2);
    write_process("c.sqlite", "two", 1);
    assert_true(g_file_set_contents("d.spool", "", 0, NULL));
    g_autoptr(Recordings) inputs = load_processes(&folder, 1, NULL);
    descriptor = open("merged", O_WRONLY | O_CREAT, 0666);
    assert_int_equal(merge_write(inputs, descriptor), 0);
    close(descriptor);

    g_autoptr(Recordings) all = load("merged");
    assert_int_equal(all->list->len, 2);
    assert_int_equal(find(all, "one")->row.ended, 2);
    assert_int_equal(all->skipped->len, 1);
    assert_true(g_str_has_suffix(g_array_index(all->skipped, Skipped, 0).path, "d.spool"));
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(rows_sit_at_their_ids_and_operations_in_batches),
        IN_FOLDER(of_a_process_met_twice_the_fuller_is_kept),
        IN_FOLDER(folders_are_searched_once_and_only_for_trace_names),
        IN_FOLDER(an_impossible_row_skips_its_file_and_names_its_table),
        IN_FOLDER(nothing_readable_is_an_error_with_the_cause),
        IN_FOLDER(a_merge_keeps_each_process_once_and_remembers_what_it_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
