#include "base/abrupt.h"

#include "base/progress.h"

#include <fcntl.h>
#include <glib.h>
#include <jansson.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { WATCH_PAUSE_US = 20000, SPARE_SHARE = 16 };

static const char *volatile unfinished[2];
static int failure_status;

static void remove_unfinished(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(unfinished); i++)
        if (unfinished[i])
            unlink(unfinished[i]);
    progress_erase(); /* NOLINT(bugprone-signal-handler): it only calls write */
}

int abrupt_create(char *template, int permissions)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int descriptor = g_mkstemp_full(template, O_WRONLY | O_CLOEXEC, permissions);
    if (descriptor >= 0)
        unfinished[unfinished[0] != NULL] = template;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return descriptor;
}

void abrupt_forget(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(unfinished); i++)
        if (unfinished[i] == path)
            unfinished[i] = NULL;
}

/* The signal then takes its usual course, so that a shell's loop stops too. */
static void on_signal(int number)
{
    remove_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

void abrupt_out_of_memory(void)
{
    static GMutex first;
    g_mutex_lock(&first);
    remove_unfinished();
    fputs("dayu-analyze: out of memory. Raise the limit (`ulimit -v`, or the job's --mem), or "
          "run this on a larger machine. The trace is unchanged.\n",
          stderr);
    _exit(failure_status);
}

/* GLib tells of an allocation that failed only in words, before it aborts. */
static void on_fatal_message(const char *domain, GLogLevelFlags level, const char *text, void *data)
{
    if (strstr(text, "allocat") || strstr(text, "would overflow"))
        abrupt_out_of_memory();
    remove_unfinished();
    g_log_default_handler(domain, level, text, data);
}

/* The first number in a file, or G_MAXINT64. */
static gint64 limit_in(const char *root, const char *group, const char *name)
{
    g_autofree char *path = g_build_filename(root, group, name, NULL), *text = NULL;
    bool is_set = g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text);
    return is_set ? g_ascii_strtoll(text, NULL, 10) : G_MAXINT64;
}

/* The least of the machine's memory and the limits of a job or container, in either kind of cgroup.
 */
static gint64 find_memory_limit(void)
{
    gint64 limit = (gint64)sysconf(_SC_PHYS_PAGES) * getpagesize();
    g_autofree char *text = NULL;
    g_auto(GStrv) lines = g_strsplit(
        g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL) ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        char *group = strchr(*line, '/');
        bool unified = g_str_has_prefix(*line, "0::");
        if (!group || !(unified || strstr(*line, ":memory:")))
            continue;
        for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
            *end = '\0';
            gint64 own = unified
                             ? limit_in("/sys/fs/cgroup", group, "memory.max")
                             : limit_in("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
            limit = MIN(limit, own);
        }
    }
    return limit;
}

/* Past such a limit no allocation fails: the kernel kills, without a word. */
static void *watch_memory(void *limit)
{
    int descriptor = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    for (char text[128] = ""; pread(descriptor, text, sizeof text - 1, 0) > 0;
         g_usleep(WATCH_PAUSE_US)) {
        char *rest = strchr(text, ' ');
        gint64 resident = strtoll(rest ? rest : text, &rest, 10),
               of_files = strtoll(rest, NULL, 10);
        if ((gsize)(resident - of_files) * getpagesize() > GPOINTER_TO_SIZE(limit))
            abrupt_out_of_memory();
        progress_refresh();
    }
    return NULL;
}

void abrupt_prepare(int status)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ};
    failure_status = status;
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (signal(signals[i], on_signal) == SIG_IGN)
            signal(signals[i], SIG_IGN);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      on_fatal_message, NULL);
    json_set_alloc_funcs(g_malloc, g_free);

    /* A heap for each thread would take 64 MiB of such a limit, used or not. */
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);

    gint64 limit = find_memory_limit();
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_t watcher;
    pthread_create(&watcher, NULL, watch_memory, GSIZE_TO_POINTER(limit - limit / SPARE_SHARE));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
