#include "record/placeholder.h"

#include "record/identity.h"
#include "record/recorder.h"
#include "record/roster.h"
#include "record/system.h"
#include "trace/programs.h"
#include "trace/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static char path[PATH_MAX];
static int owner; /* 0: there is none */

static bool write_rows(const char *temporary, const struct trace_process *process)
{
    int descriptor = system_open(temporary, O_WRONLY | O_CREAT | O_EXCL);
    if (descriptor < 0)
        return false;
    struct trace_writer *writer = trace_writer_open(descriptor);
    if (writer) {
        struct trace_task task = tasks_describe_default();
        task.id = 1;
        trace_writer_add(writer, TRACE_PROCESS, process);
        trace_writer_add(writer, TRACE_TASK, &task);
    }
    int error = writer ? trace_writer_close(writer) : ENOMEM;
    system_discard_signal(error);
    return system_close(descriptor) == 0 && !error;
}

static bool name_file(char name[PATH_MAX], const struct trace_process *process, const char *suffix)
{
    return snprintf(name, PATH_MAX, "%s/" TRACE_PLACEHOLDER_PREFIX "%s%s",
                    recorder.options.directory, process->uid, suffix) < PATH_MAX;
}

static void place(void)
{
    static char temporary[PATH_MAX];
    /* Also for a shell: a folder that appears later would change what tar is packing. */
    if (system_make_folders(recorder.options.directory) != 0)
        return;
    const struct trace_process *process = identity_describe_process();
    if (trace_is_shell(process->command) || !name_file(path, process, TRACE_SQLITE_SUFFIX) ||
        !name_file(temporary, process, TRACE_TEMPORARY_SUFFIX))
        return;
    if (write_rows(temporary, process) && system_rename(temporary, path) == 0)
        owner = recorder.pid;
    else
        system_unlink(temporary);
}

void dayu_record_announce(void)
{
    struct system_guard guard;
    system_lock(&guard);
    if (!recorder.process && roster_is_command())
        place();
    system_unlock(&guard);
}

void placeholder_remove(void)
{
    if (owner == recorder.pid)
        system_unlink(path);
    owner = 0;
}
