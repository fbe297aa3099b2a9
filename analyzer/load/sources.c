#include "load/sources.h"

#include "base/abrupt.h"
#include "base/names.h"
#include "base/progress.h"
#include "load/sqlite_memory.h"
#include "trace/spool.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_WORKERS = 32, ROWS_PER_REPORT = 1 << 16 };

typedef struct {
    GPtrArray *paths;
    GHashTable *seen; /* by device and inode, which also stops loops of links */
    guint files_met;  /* or folders, for a second time */
} Search;

static bool first_sight(Search *search, const struct stat *status)
{
    char *identity =
        g_strdup_printf("%jx %jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    return g_hash_table_add(search->seen, identity);
}

static bool is_trace_name(const char *name)
{
    return g_str_has_suffix(name, TRACE_SQLITE_SUFFIX) ||
           g_str_has_suffix(name, TRACE_SPOOL_SUFFIX);
}

/* A merged trace may have any name. */
static bool begins_like_trace(const char *path)
{
    char start[sizeof "SQLite format 3"] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        return true; /* reading it will say why it cannot be opened */
    size_t length = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    start[length] = '\0';
    return g_str_equal(start, "SQLite format 3") || g_str_has_prefix(start, TRACE_SPOOL_MAGIC);
}

static bool search_folder(Search *search, const char *folder, GError **error)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        g_set_error(error, DAYU_ERROR, 0, "cannot list %s: %s", folder, g_strerror(errno));
        return false;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (struct dirent *entry; (entry = readdir(listing));) {
        bool is_dots = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
        if (!is_dots && (is_trace_name(entry->d_name) || entry->d_type != DT_REG))
            g_ptr_array_add(paths, g_build_filename(folder, entry->d_name, NULL));
    }
    closedir(listing);
    g_ptr_array_sort(paths, names_compare);

    FOR_EACH (char, path, paths) {
        struct stat status;
        bool exists = stat(path, &status) == 0;
        if (exists && S_ISDIR(status.st_mode)) {
            if (!first_sight(search, &status))
                search->files_met++;
            else if (!search_folder(search, path, error))
                return false;
        } else if (is_trace_name(path)) {
            search->files_met++;
            if (!exists || first_sight(search, &status))
                g_ptr_array_add(search->paths, g_strdup(path));
        }
    }
    return true;
}

static bool search_argument(Search *search, const char *trace, GError **error)
{
    struct stat status;
    if (stat(trace, &status) != 0) {
        g_set_error(
            error, DAYU_ERROR, 0,
            "cannot read the trace %s: %s. Give the folder that the workflow was traced into "
            "(DAYU_DIR, or ./dayu-trace). If there is none, `dayu-analyze doctor` says why.",
            trace, g_strerror(errno));
        return false;
    }
    if (!first_sight(search, &status))
        return true;
    if (S_ISREG(status.st_mode) && !is_trace_name(trace) && !begins_like_trace(trace)) {
        g_set_error(error, DAYU_ERROR, 0,
                    "%s is not a trace file. Give the folder that dayu-run traced into.", trace);
        return false;
    }
    if (!S_ISDIR(status.st_mode)) {
        g_ptr_array_add(search->paths, g_strdup(trace));
        return true;
    }
    guint met_before = search->files_met;
    if (!search_folder(search, trace, error))
        return false;
    if (search->files_met == met_before) {
        g_set_error(
            error, DAYU_ERROR, 0,
            "%s holds no trace files (*.sqlite or *.spool). Run the workflow under dayu-run; "
            "if you did, `dayu-analyze doctor -- COMMAND` says why nothing was traced.",
            trace);
        return false;
    }
    return true;
}

GPtrArray *sources_find(char *const *traces, int count, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Search search = {paths, seen, 0};
    for (int i = 0; i < count; i++)
        if (!search_argument(&search, traces[i], error))
            return NULL;
    return g_steal_pointer(&paths);
}

int64_t source_size(const char *path)
{
    struct stat status;
    char part[PATH_MAX];
    int64_t size = stat(path, &status) == 0 ? status.st_size : 0;
    bool has_part = trace_spool_sibling(path, TRACE_PART_SUFFIX, part) && stat(part, &status) == 0;
    return size + (has_part ? status.st_size : 0);
}

typedef struct {
    const char *label;
    guint count;
    gint next;
    void (*work)(guint index, void *context);
    void *context;
} Queue;

static _Thread_local const Queue *own_queue;

typedef struct {
    trace_row_visitor *visit;
    void *context;
    int64_t ended; /* of the process; 0: unknown */
    guint rows;
} Reading;

/* A file that is the whole trace shows its progress by the times of its calls. */
static bool follow_row(void *context, enum trace_table table, const void *data)
{
    Reading *reading = context;
    const struct trace_request *request = data;
    const struct trace_operation *operation = data;
    if (table == TRACE_PROCESS)
        reading->ended = ((const struct trace_process *)data)->ended;
    if ((table == TRACE_REQUEST || table == TRACE_OPERATION) &&
        ++reading->rows % ROWS_PER_REPORT == 0) {
        int64_t time = table == TRACE_REQUEST ? request->time : operation->time;
        progress_show(own_queue->label, CLAMP(time, 0, reading->ended), reading->ended);
    }
    return reading->visit(reading->context, table, data);
}

enum trace_status source_read(const char *path, unsigned tables, trace_row_visitor *visit,
                              void *context, struct trace_problem *problem)
{
    Reading reading = {.visit = visit, .context = context};
    enum trace_status status = own_queue && own_queue->count == 1
                                   ? trace_read(path, tables, follow_row, &reading, problem)
                                   : trace_read(path, tables, visit, context, problem);
    if (status == TRACE_NO_MEMORY)
        abrupt_out_of_memory();
    return status;
}

static void *work_through(void *pointer)
{
    Queue *queue = pointer;
    own_queue = queue;
    for (guint index; (index = (guint)g_atomic_int_add(&queue->next, 1)) < queue->count;) {
        progress_show(queue->label, index, queue->count);
        queue->work(index, queue->context);
    }
    own_queue = NULL;
    sqlite_memory_release();
    return NULL;
}

void sources_in_parallel(const char *label, guint count, void (*work)(guint index, void *context),
                         void *context)
{
    Queue queue = {label, count, 0, work, context};
    guint wanted = MIN(MIN(g_get_num_processors(), count), MOST_WORKERS);
    GThread *helpers[MOST_WORKERS];
    guint started = 0;
    /* Login nodes limit threads, and fewer only take longer. */
    while (started + 1 < wanted &&
           (helpers[started] = g_thread_try_new("load", work_through, &queue, NULL)))
        started++;
    work_through(&queue);
    while (started)
        g_thread_join(helpers[--started]);
}
