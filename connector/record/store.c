/* A file gets its name only when it can be read, and the one that it replaces goes after that.
 * So a kill at any moment leaves all rows, at worst twice under one process uid. No descriptor
 * stays open, where the program could close it or miss it. */
#include "record/store.h"

#include "record/segments.h"
#include "record/system.h"
#include "trace/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define MAX_LABEL 40

static char spool_path[PATH_MAX];
static char sqlite_path[PATH_MAX];
static char temporary_path[PATH_MAX];

static bool is_plain(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9');
}

static bool name_files(const char *folder, const char *task, const struct trace_process *process)
{
    char label[MAX_LABEL + 1] = "";
    for (int i = 0; i < MAX_LABEL && task[i]; i++)
        label[i] = is_plain(task[i]) ? task[i] : '_';
    int stem =
        snprintf(sqlite_path, PATH_MAX, "%s/%s-%d-%s", folder, label, process->pid, process->uid);
    if (stem + sizeof TRACE_SQLITE_SUFFIX > PATH_MAX) {
        spool_path[0] = sqlite_path[0] = temporary_path[0] = '\0';
        return false;
    }
    memcpy(stpcpy(spool_path, sqlite_path), TRACE_SPOOL_SUFFIX, sizeof TRACE_SPOOL_SUFFIX);
    memcpy(stpcpy(temporary_path, sqlite_path), TRACE_TEMPORARY_SUFFIX,
           sizeof TRACE_TEMPORARY_SUFFIX);
    memcpy(sqlite_path + stem, TRACE_SQLITE_SUFFIX, sizeof TRACE_SQLITE_SUFFIX);
    return true;
}

static int create_temporary(void)
{
    return system_open(temporary_path, O_RDWR | O_CREAT | O_EXCL);
}

/* Gives the temporary file its name, or removes it after an error. */
static int publish(const char *path, int error)
{
    if (!error && system_rename(temporary_path, path) < 0)
        error = errno;
    if (error)
        system_unlink(temporary_path);
    return error;
}

static int add_first_segment(const char *folder, uint32_t size)
{
    int descriptor = create_temporary();
    if (descriptor < 0 && errno == ENOENT && system_make_folders(folder) == 0)
        descriptor = create_temporary();
    if (descriptor < 0)
        return errno;
    int error = segments_add(descriptor, size);
    system_close(descriptor);
    return error;
}

int store_create(const char *folder, const char *task, const struct trace_process *process,
                 struct trace_process **stored)
{
    struct trace_record_plan plan;
    trace_record_measure(TRACE_PROCESS, process, &plan);
    int error =
        name_files(folder, task, process) ? add_first_segment(folder, plan.size) : ENAMETOOLONG;
    *stored = NULL;
    if (!error || segments_add(-1, plan.size) == 0) {
        struct trace_record *record = segments_claim_first(plan.size);
        *stored = trace_record_fill(record, TRACE_PROCESS, process, &plan);
        segments_commit(record, TRACE_PROCESS);
    }
    return publish(spool_path, error);
}

int store_grow(uint32_t size)
{
    int descriptor = system_open(spool_path, O_RDWR);
    if (descriptor < 0)
        return errno;
    int error = segments_add(descriptor, size);
    system_close(descriptor);
    return error;
}

struct fold {
    struct trace_writer *writer;
    bool lossy;
};

static void fold_row(void *context, enum trace_table table, union trace_row *row)
{
    const struct fold *fold = context;
    if (table == TRACE_PROCESS)
        row->process.lossy = fold->lossy;
    trace_writer_add(fold->writer, table, row);
}

int store_fold(bool lossy)
{
    int descriptor = create_temporary();
    if (descriptor < 0)
        return errno;
    struct fold fold = {trace_writer_open(descriptor), lossy};
    int error = errno;
    if (fold.writer) {
        segments_visit(fold_row, &fold);
        error = trace_writer_close(fold.writer);
        system_discard_signal(error);
    }
    /* NFS reports a full disk only here. */
    if (system_close(descriptor) < 0 && !error)
        error = errno;
    if (error)
        store_drop_fold();
    return error;
}

int store_keep_fold(void)
{
    int error = publish(sqlite_path, 0);
    if (!error)
        system_unlink(spool_path);
    return error;
}

void store_drop_fold(void)
{
    system_unlink(temporary_path);
}

int store_unfold(void)
{
    int descriptor = create_temporary();
    if (descriptor < 0)
        return errno;
    int error = segments_move(descriptor);
    system_close(descriptor);
    error = publish(spool_path, error);
    if (!error)
        system_unlink(sqlite_path);
    return error;
}
