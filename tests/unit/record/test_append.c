/* Each test records in a child process, and reads what that left. */
#include "record/runs.h"
#include "trace/reader.h"
#include "trace/spool.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define THREADS 4
#define ROWS 20000

struct totals {
    int spools, databases, lossy, request_rows;
    int64_t events, requests, offsets;
    size_t longest_text;
};

static int64_t *appended; /* shared with the child */

static bool add_row(void *context, enum trace_table table, const void *data)
{
    struct totals *totals = context;
    const union trace_row *row = data;
    if (table == TRACE_PROCESS)
        totals->lossy += ((const struct trace_process *)data)->lossy;
    if (table == TRACE_EVENT && row->event.kind == TRACE_EVENT_DOCUMENT) {
        totals->events++;
        totals->longest_text = strlen(row->event.text);
    }
    if (table == TRACE_REQUEST) {
        totals->request_rows++;
        totals->requests += row->request.count;
        for (int k = 0; k < row->request.count; k++)
            totals->offsets += row->request.offset + k * row->request.stride;
    }
    return true;
}

static struct totals record(void (*program)(void))
{
    char folder[] = "/tmp/dayu-append-XXXXXX", pattern[PATH_MAX];
    assert_non_null(mkdtemp(folder));
    *appended = 0;
    if (fork() == 0) {
        unsetenv("HDF5_VOL_CONNECTOR");
        setenv("DAYU_DIR", folder, 1);
        dayu_record_start(TRACE_LAYER_PLAIN);
        program();
        dayu_record_ending(TRACE_ENDING_EXIT);
        _exit(0);
    }
    int status;
    assert_true(wait(&status) > 0);
    assert_true(status == 0 || WTERMSIG(status) == SIGKILL);

    struct totals totals = {0};
    struct trace_problem problem;
    glob_t files;
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (char **path = files.gl_pathv; *path; path++) {
        totals.spools += strstr(*path, TRACE_SPOOL_SUFFIX) != NULL;
        totals.databases += strstr(*path, TRACE_SQLITE_SUFFIX) != NULL;
        if (!strstr(*path, TRACE_PART_SUFFIX))
            assert_int_equal(trace_read(*path, TRACE_ALL_TABLES, add_row, &totals, &problem),
                             TRACE_OK);
    }
    for (char **path = files.gl_pathv; *path; path++)
        unlink(*path);
    globfree(&files);
    rmdir(folder);
    return totals;
}

static void append_text(const char *text)
{
    if (dayu_record_append(TRACE_EVENT,
                           &(struct trace_event){.kind = TRACE_EVENT_DOCUMENT, .text = text}))
        __atomic_add_fetch(appended, 1, __ATOMIC_RELAXED);
}

static void *append_many(void *unused)
{
    for (int i = 0; i < ROWS; i++)
        append_text(&"a text of some length"[i % 20]);
    return unused;
}

static void append_in_handler(int signal)
{
    (void)signal;
    append_text("handler");
}

static void threads_and_handlers(void)
{
    pthread_t threads[THREADS];
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = append_in_handler}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, append_many, NULL);
    append_many(NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    signal(SIGALRM, SIG_IGN);
}

static void threads_and_signal_handlers_lose_nothing(void **state)
{
    (void)state;
    struct totals totals = record(threads_and_handlers);
    assert_true(*appended >= (THREADS + 1) * ROWS);
    assert_int_equal(totals.events, *appended);
    assert_int_equal(totals.databases, 1);
}

static void threads_through_the_fold(void)
{
    pthread_t threads[THREADS];
    append_many(NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, append_many, NULL);
    dayu_record_ending(TRACE_ENDING_EXIT);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    append_many(NULL);
    raise(SIGKILL);
}

static void rows_during_and_after_the_fold_are_kept_once(void **state)
{
    (void)state;
    struct totals totals = record(threads_through_the_fold);
    assert_int_equal(totals.events, (THREADS + 2) * ROWS);
    assert_int_equal(totals.spools, 1);
    assert_int_equal(totals.databases, 0);
}

static long kill_after; /* microseconds */

static void threads_until_killed(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, append_many, NULL);
    while (__atomic_load_n(appended, __ATOMIC_RELAXED) < 3 * ROWS / 2)
        usleep(100);
    usleep(kill_after);
    raise(SIGKILL);
}

/* Each thread may have stored a row that has yet to return. */
static void a_kill_among_folding_threads_keeps_each_row_once(void **state)
{
    (void)state;
    for (kill_after = 0; kill_after < 4000; kill_after += 80) {
        struct totals totals = record(threads_until_killed);
        assert_int_in_range(totals.events, *appended, *appended + THREADS);
    }
}

static void request_at(int64_t offset)
{
    static _Thread_local struct dayu_run run;
    dayu_record_request(&run, &(struct trace_request){.offset = offset, .size = 8, .time = 1});
}

static void regular_and_irregular_requests(void)
{
    for (int i = 0; i < 100; i++)
        request_at(16 * i);
    request_at(5);
    request_at(3);
}

static void regular_requests_share_a_row(void **state)
{
    (void)state;
    struct totals totals = record(regular_and_irregular_requests);
    assert_int_equal(totals.request_rows, 3);
    assert_int_equal(totals.requests, 102);
    assert_int_equal(totals.offsets, 16 * 4950 + 8);
}

enum { RUN_CALLS = 7, RUNS = 30000 };

static void *request_in_runs(void *unused)
{
    for (int i = 0; i < RUNS * RUN_CALLS; i++)
        request_at(i % RUN_CALLS);
    return unused;
}

static void threads_with_runs(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, request_in_runs, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    raise(SIGKILL);
}

static void runs_that_grow_while_others_fold_lose_no_call(void **state)
{
    (void)state;
    struct totals totals = record(threads_with_runs);
    assert_int_equal(totals.requests, THREADS * RUNS * RUN_CALLS);
    assert_int_equal(totals.offsets, THREADS * RUNS * (RUN_CALLS - 1) * RUN_CALLS / 2);
}

static void fork_without_handlers(void)
{
    request_at(0);
    if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) {
        request_at(8);
        syscall(SYS_exit_group, 0);
    }
    wait(NULL);
    request_at(8);
}

static void a_raw_child_leaves_its_parents_rows_alone(void **state)
{
    (void)state;
    struct totals totals = record(fork_without_handlers);
    assert_int_equal(totals.spools + totals.databases, 2);
    assert_int_equal(totals.request_rows, 2);
    assert_int_equal(totals.offsets, 16);
}

static void overlong_text(void)
{
    static char text[2 * TRACE_MAX_TEXT];
    memset(text, 'x', sizeof text - 1);
    append_text(text);
}

static void text_past_the_limit_is_cut_and_marked(void **state)
{
    (void)state;
    struct totals totals = record(overlong_text);
    assert_int_equal(totals.longest_text, TRACE_MAX_TEXT - 1);
    assert_int_equal(totals.lossy, 1);
}

static void paths_are_resolved_as_far_as_they_exist(void **state)
{
    (void)state;
    char resolved[PATH_MAX];
    assert_int_equal(chdir("/proc"), 0);
    assert_true(dayu_record_resolve("self/root/no such//a/./../b/", resolved));
    assert_string_equal(resolved, "/no such/b");
    assert_true(dayu_record_resolve("absent", resolved));
    assert_string_equal(resolved, "/proc/absent");
    assert_false(dayu_record_resolve("", resolved));
}

int main(void)
{
    appended =
        mmap(NULL, sizeof *appended, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_signal_handlers_lose_nothing),
        cmocka_unit_test(rows_during_and_after_the_fold_are_kept_once),
        cmocka_unit_test(a_kill_among_folding_threads_keeps_each_row_once),
        cmocka_unit_test(regular_requests_share_a_row),
        cmocka_unit_test(runs_that_grow_while_others_fold_lose_no_call),
        cmocka_unit_test(a_raw_child_leaves_its_parents_rows_alone),
        cmocka_unit_test(text_past_the_limit_is_cut_and_marked),
        cmocka_unit_test(paths_are_resolved_as_far_as_they_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
