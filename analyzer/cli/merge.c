#include "load/merge.h"
#include "base/progress.h"
#include "cli/command.h"
#include "load/recording.h"
#include "load/sources.h"
#include "model/wording.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const char *path, const struct stat *other)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == other->st_dev &&
           status.st_ino == other->st_ino;
}

/* The frame protects whatever looks like a trace, but an input may be damaged beyond that. */
static bool check_output(const Invocation *invocation, GError **error)
{
    const char *path = invocation->output_path;
    if (!path || fcntl(fileno(invocation->output), F_GETFL) & O_APPEND) {
        g_set_error(error, DAYU_ERROR, 0, "merge needs a file to write: add --output run.sqlite");
        return false;
    }
    struct stat existing;
    if (stat(path, &existing) != 0)
        return true;
    g_autoptr(GPtrArray) inputs =
        sources_find(invocation->arguments, invocation->argument_count, error);
    FOR_EACH (char, input, inputs) {
        if (is_same_file(input, &existing)) {
            g_set_error(error, DAYU_ERROR, 0, "--output %s is one of the inputs. Give another name",
                        path);
            return false;
        }
    }
    return inputs;
}

static void warn_of_gaps(const Recordings *all)
{
    FOR_EACH_VALUE (Skipped, skipped, all->skipped)
        complain("skipped %s: %s", skipped->path, skipped->cause);
    guint unfinished = 0;
    FOR_EACH (Recording, recording, all->list)
        unfinished += recording->row.ending == TRACE_ENDING_UNSEEN;
    if (unfinished)
        complain("%s had not finished. If the workflow still runs, keep its trace folder",
                 say_count(unfinished, "traced program").text);
}

static Status run(Invocation *invocation, GError **error)
{
    if (!check_output(invocation, error))
        return STATUS_ERROR;
    g_autoptr(Recordings) all =
        load_processes(invocation->arguments, invocation->argument_count, error);
    if (!all)
        return STATUS_ERROR;
    int descriptor = fileno(invocation->output);
    int cause = merge_write(all, descriptor);
    /* The next thing that users do is delete the inputs. */
    if (!cause && fsync(descriptor) != 0 && errno != EINVAL)
        cause = errno;
    progress_clear();
    if (cause) {
        g_set_error(error, DAYU_ERROR, 0, "cannot write %s: %s", invocation->output_path,
                    g_strerror(cause));
        return STATUS_ERROR;
    }
    warn_of_gaps(all);
    return STATUS_DONE;
}

const Command merge_command = {
    .name = "merge",
    .usage = "TRACE... --output FILE",
    .summary = "Join trace folders and files into one SQLite file with the same results",
    .description =
        "The inputs stay as they are. A process that is in several of them is kept once,\n"
        "and an input that had to be skipped leaves the result marked incomplete.\n\n"
        "Example:\n  dayu-analyze merge node*/dayu-trace --output run.sqlite",
    .min_arguments = 1,
    .max_arguments = -1,
    .formats = (const char *const[]){"sqlite", NULL},
    .run = run,
};
