/* dayu-run sets the variables that trace a command, and then becomes that command. */
#include "connector.h"
#include "record/roster.h"
#include "request.h"
#include "tuning.h"
#include "variables.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The folder above the bin/ that holds this program. */
static const char *find_prefix(void)
{
    static char path[PATH_MAX];

    if (!realpath("/proc/self/exe", path))
        fail(STATUS_FAILED, "cannot find where DaYu is installed: /proc/self/exe: %s",
             strerror(errno));
    for (int level = 0; level < 2 && strrchr(path, '/'); level++)
        *strrchr(path, '/') = '\0';
    if (strchr(path, ':'))
        fail(STATUS_FAILED, "DaYu is installed in %s, but search paths cannot hold a colon", path);
    return path;
}

static const char *absolute(const char *path)
{
    char resolved[PATH_MAX];

    if (path[0] == '~' && (path[1] == '/' || !path[1]) && getenv("HOME"))
        path = text_format("%s%s", getenv("HOME"), path + 1);
    if (!dayu_record_resolve(path, resolved))
        fail(STATUS_FAILED, "cannot make an absolute path of %s", path);
    return text_format("%s", resolved);
}

/* The processes below may change their working folder. */
static void make_folders_absolute(const char *name)
{
    if (!getenv(name))
        return;
    char *folders = text_format("%s", getenv(name));
    variable_set(name, "");
    for (char *folder = strtok(folders, ":"); folder; folder = strtok(NULL, ":"))
        variable_append(name, absolute(folder));
}

static void set_options(const struct request *request)
{
    const struct dayu_options *current = dayu_record_start(TRACE_LAYER_PLAIN);
    const char *directory = request->directory ? request->directory : current->directory;

    connector_set_option("DAYU_DIR", "dir", absolute(directory));
    if (request->task || current->task)
        connector_set_option("DAYU_TASK", "task", request->task ? request->task : current->task);
    if (request->run)
        connector_set_option("DAYU_RUN", "run", request->run);
    if (request->content)
        connector_set_option("DAYU_CONTENT", "content", "1");
    if (request->no_sites)
        connector_set_option("DAYU_SITES", "sites", "0");
    tuning_set_options(request);
    make_folders_absolute("DAYU_SPOOL_DIR");
    make_folders_absolute("DAYU_INCLUDE");
    make_folders_absolute("DAYU_EXCLUDE");
}

static void set_preload(const char *prefix, bool wanted)
{
    const char *folder = text_format("%s/lib/dayu", prefix);
    const char *tracer = text_format("%s/" DAYU_TRACER_FILE, folder);
    /* A space separates the items of LD_PRELOAD, but not those of LD_LIBRARY_PATH. */
    bool by_name = strchr(folder, ' ');
    const char *item = by_name ? DAYU_TRACER_FILE : tracer;

    if (!wanted) {
        variable_remove("LD_PRELOAD", item);
        return;
    }
    if (access(tracer, R_OK) != 0)
        fail(STATUS_FAILED, "%s is missing; install DaYu again, or use --no-posix", tracer);
    if (by_name)
        variable_append("LD_LIBRARY_PATH", folder);
    variable_append("LD_PRELOAD", item);
    /* A program built with AddressSanitizer would refuse to start behind a preloaded library. */
    variable_prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

static _Noreturn void become(const struct request *request, const char *prefix)
{
    char **command = request->command;
    const char *name = request->task;

    if (!name)
        name = text_format("%s", dayu_record_default_name((const char *const *)command));
    variable_set("DAYU_TASK_KEY", dayu_record_launch_key(name));
    const char *roster = dayu_record_roster(
        getenv("DAYU_DIR"), text_format("%s/libexec/dayu-join", prefix), !request->no_posix);
    if (roster)
        variable_set(ROSTER_VARIABLE, roster);

    execvp(command[0], command);
    int status = errno == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
    fprintf(stderr, "dayu-run: %s: %s\n", command[0],
            errno == ENOENT ? "command not found" : strerror(errno));
    /* A traced shell fails in the command's place, so that the report knows of the lost step. */
    execl("/bin/sh", "sh", "-c", text_format("exit %d", status), command[0], (char *)NULL);
    exit(status);
}

int main(int argc, char **argv)
{
    struct request request = request_parse(argc, argv);
    const char *prefix = find_prefix();

    connector_choose();
    connector_find_plugins(prefix, request.command[0]);
    set_options(&request);
    set_preload(prefix, !request.no_posix);
    variable_append("PYTHONPATH", text_format("%s/lib/dayu/python", prefix));

    if (!request.print)
        become(&request, prefix);
    variables_print();
    return fflush(stdout) == 0 ? EXIT_SUCCESS : STATUS_FAILED;
}
