/* A file gets its name only when it can be read, and the one that it replaces goes after that.
 * So a kill at any moment leaves all rows, at worst twice under one process uid. No descriptor
 * stays open, where the program could close it or miss it. */
#include "record/store.h"

#include "record/away.h"
#include "record/segments.h"
#include "record/system.h"
#include "trace/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAX_LABEL 40
#define MAX_STUCK_AWAY_BYTES (64 << 20) /* of the host's memory, while the trace folder fails */

static char spool_path[PATH_MAX];
static char sqlite_path[PATH_MAX];
static char part_path[PATH_MAX];
static char temporary_path[PATH_MAX];
static char live_path[TRACE_MAX_LIVE_PATH]; /* of a spool that is away; empty: it is in memory */
static bool away;
static int fold_error;
static struct trace_writer *writer;
static struct trace_record *first_record;
static uint32_t first_size;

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
    if (snprintf(spool_path, PATH_MAX, "%s/%s-%d-%s" TRACE_SPOOL_SUFFIX, folder, label,
                 process->pid, process->uid) < PATH_MAX &&
        trace_spool_sibling(spool_path, TRACE_SQLITE_SUFFIX, sqlite_path) &&
        trace_spool_sibling(spool_path, TRACE_PART_SUFFIX, part_path) &&
        trace_spool_sibling(spool_path, TRACE_TEMPORARY_SUFFIX, temporary_path))
        return true;
    spool_path[0] = sqlite_path[0] = part_path[0] = temporary_path[0] = '\0';
    return false;
}

const char *store_spool_path(void)
{
    return spool_path;
}

static int create_temporary(void)
{
    return system_open(temporary_path, O_RDWR | O_CREAT | O_EXCL);
}

/* NFS reports a full disk only here. */
static int close_written(int descriptor, int error)
{
    return system_close(descriptor) < 0 && !error ? errno : error;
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

bool store_is_away(void)
{
    return away;
}

static int copy_to(int descriptor)
{
    memcpy(segments_header()->live, live_path, sizeof live_path);
    return publish(spool_path, close_written(descriptor, segments_copy(descriptor)));
}

int store_copy(void)
{
    int descriptor = create_temporary();
    return descriptor < 0 ? errno : copy_to(descriptor);
}

static int begin_segments(int descriptor)
{
    return segments_begin(descriptor, first_size, &first_record);
}

int store_create(const char *folder, const char *task, const struct trace_process *process,
                 struct trace_process **stored)
{
    struct trace_record_plan plan;
    trace_record_measure(TRACE_PROCESS, process, &plan);
    first_size = plan.size;
    bool named = name_files(folder, task, process);
    int descriptor = named ? create_temporary() : -1;
    if (named && descriptor < 0 && errno == ENOENT && system_make_folders(folder) == 0)
        descriptor = create_temporary();
    int error = descriptor >= 0 ? 0 : named ? errno : ENAMETOOLONG;

    away = !error && (away_is_needed(descriptor) || begin_segments(descriptor) != 0);
    if (away)
        away_create(spool_path, live_path, begin_segments);
    *stored = NULL;
    if (first_record || begin_segments(-1) == 0) {
        *stored = trace_record_fill(first_record, TRACE_PROCESS, process, &plan);
        segments_commit(first_record, TRACE_PROCESS);
    }
    if (error)
        return error;
    if (away && *stored)
        return copy_to(descriptor);
    system_close(descriptor);
    return publish(spool_path, *stored ? 0 : ENOMEM);
}

int store_grow(bool lasting, uint32_t size)
{
    if (away && fold_error && segments_header()->length > MAX_STUCK_AWAY_BYTES)
        return fold_error;
    int descriptor = system_open(away ? live_path : spool_path, O_RDWR | O_NOFOLLOW);
    if (descriptor < 0)
        return errno;
    int error = segments_add(descriptor, lasting, size);
    system_close(descriptor);
    return error;
}

static void fold_row(void *lossy, enum trace_table table, union trace_row *row)
{
    if (table == TRACE_PROCESS)
        row->process.lossy = *(const bool *)lossy;
    trace_writer_add(writer, table, row);
}

static bool write_chosen(int descriptor, bool lossy)
{
    if (writer)
        trace_writer_resume(writer, descriptor);
    else
        writer = trace_writer_open(descriptor);
    if (writer)
        segments_visit(fold_row, &lossy);
    return writer;
}

static bool has_part(void)
{
    return segments_header()->folded;
}

int store_fold_chosen(void)
{
    /* A part that was removed must not come back with a hole. */
    int descriptor = system_open(part_path, O_WRONLY | (has_part() ? 0 : O_CREAT));
    if (descriptor < 0)
        return fold_error = errno;
    uint64_t pages = 0;
    int error = write_chosen(descriptor, false) ? trace_writer_pause(writer, &pages) : errno;
    system_discard_signal(error);
    fold_error = close_written(descriptor, error);
    if (!fold_error) {
        trace_writer_commit(writer);
        segments_recycle(pages);
    } else if (!has_part()) {
        system_unlink(part_path);
    }
    return fold_error;
}

static void remove_spool(void)
{
    if (away)
        system_unlink(live_path);
    system_unlink(spool_path);
}

int store_fold_all(bool lossy)
{
    const char *path = has_part() ? part_path : temporary_path;
    int descriptor = has_part() ? system_open(path, O_WRONLY) : create_temporary();
    if (descriptor < 0)
        return errno;
    uint64_t bytes = 0;
    segments_choose_all();
    int error = write_chosen(descriptor, lossy) ? trace_writer_finish(writer, &bytes) : errno;
    system_discard_signal(error);
    /* A fold that failed, or was undone, may have left more. */
    if (!error && has_part() && syscall(SYS_ftruncate, descriptor, bytes) < 0)
        error = errno;
    error = close_written(descriptor, error);
    if (!error && system_rename(path, sqlite_path) < 0)
        error = errno;
    if (!error)
        remove_spool();
    else if (!has_part())
        system_unlink(path);
    return error;
}

int store_unfold(void)
{
    int descriptor = create_temporary();
    if (descriptor < 0)
        return errno;
    if (away)
        away_create(spool_path, live_path, segments_move);
    int error = away ? copy_to(descriptor)
                     : publish(spool_path, close_written(descriptor, segments_move(descriptor)));
    if (!error && has_part())
        return system_rename(sqlite_path, part_path) < 0 ? errno : 0;
    if (!error)
        system_unlink(sqlite_path);
    return error;
}

void store_forget(void)
{
    segments_abandon();
    if (writer)
        trace_writer_free(writer);
    writer = NULL;
    first_record = NULL;
    away = false;
    fold_error = 0;
}
