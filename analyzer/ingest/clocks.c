/* One clock for all hosts: each boot's monotonic clock is placed by its wall time, and then moved
 * forward as far as the stamps of shared files demand. */
#include "ingest/passes.h"
#include "ingest/writing.h"

#include <string.h>

enum { MOST_ROUNDS = 256 };

/* A write this near to an opening or a closing is taken to be part of it. */
#define MOMENT (TIME_SECOND / 10)

/* What happened at `earlier` on the clock `from` preceded `later` on the clock `to`. */
typedef struct {
    guint from, to;
    Time lead; /* earlier - later: how far `to` must move, relative to `from` */
} Constraint;

typedef struct {
    const Process *process;
    const struct trace_file *row;
    const char *step;
    const Writing *writing; /* NULL: it may have written all the while that it was open */
} Visit;

static Time opened(const Visit *visit)
{
    return visit->process->origin + visit->row->opened;
}

static Time closed(const Visit *visit)
{
    return visit->process->origin + visit->row->closed;
}

static Time began_writing(const Visit *visit)
{
    bool waited = visit->writing && !(visit->row->mode & TRACE_MODE_FRESH) &&
                  visit->writing->first > visit->row->opened + MOMENT;
    return waited ? visit->process->origin + visit->writing->first : opened(visit);
}

/* From when on the file had the stamp with which it was closed. With whole seconds, writes that do
 * not extend it may go on under the same stamp. */
static Time got_last_stamp(const Visit *visit)
{
    const Writing *writing = visit->writing;
    if (!writing)
        return closed(visit);
    int64_t time = writing->last;
    if (visit->row->close_mtime % TIME_SECOND == 0)
        time = MAX(time - TIME_SECOND,
                   writing->reach > visit->row->open_size ? writing->grown : writing->first);
    return time < visit->row->closed - MOMENT ? visit->process->origin + time : closed(visit);
}

static bool changed_file(const struct trace_file *row)
{
    return row->mode & TRACE_MODE_FRESH ||
           (row->mode & TRACE_MODE_WRITE &&
            (row->close_size != row->open_size || row->close_mtime != row->open_mtime));
}

static void constrain(GArray *constraints, const Visit *first, Time earlier, const Visit *second,
                      Time later)
{
    Constraint constraint = {first->process->clock, second->process->clock, earlier - later + 1};
    if (constraint.from != constraint.to)
        g_array_append_val(constraints, constraint);
}

static GArray *list_shared_visits(const GPtrArray *recordings)
{
    GArray *visits = g_array_new(FALSE, FALSE, sizeof(Visit));
    FOR_EACH (Recording, recording, recordings) {
        FOR_EACH_VALUE (struct trace_file, row, recording->files) {
            bool has_step = row->task >= 1 && (guint)row->task <= recording->tasks->len;
            if (!row->id || !has_step || !row->closed || row->close_size < 0 ||
                row->mode & (TRACE_MODE_MEMORY | TRACE_MODE_INHERITED))
                continue;
            const char *key = g_array_index(recording->tasks, struct trace_task, row->task - 1).key;
            g_array_append_vals(visits, &(Visit){recording->process, row, key, NULL}, 1);
        }
    }
    return visits;
}

static char *state_key(int64_t inode, int64_t size, int64_t mtime)
{
    return g_strdup_printf("%jx %jx %jx", (intmax_t)inode, (intmax_t)size, (intmax_t)mtime);
}

/* Whoever finds a file as a writer left it comes after that writer's last write. */
static void constrain_by_equal_stamps(GArray *constraints, const GArray *visits)
{
    g_autoptr(GHashTable) makers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH_VALUE (Visit, visit, visits) {
        const struct trace_file *row = visit->row;
        if (changed_file(row))
            g_hash_table_insert(makers, state_key(row->inode, row->close_size, row->close_mtime),
                                visit);
    }
    FOR_EACH_VALUE (Visit, visit, visits) {
        const struct trace_file *row = visit->row;
        g_autofree char *key = state_key(row->inode, row->open_size, row->open_mtime);
        const Visit *maker = g_hash_table_lookup(makers, key);
        if (!maker || row->mode & TRACE_MODE_FRESH ||
            maker->row->mode & row->mode & TRACE_MODE_LOCAL)
            continue;
        bool together = g_strcmp0(maker->step, visit->step) == 0 && changed_file(row);
        if (!together)
            constrain(constraints, maker, got_last_stamp(maker), visit, opened(visit));
    }
}

/* MPI ranks have a file open together: the k-th opening of a path in each of them overlaps. */
static void constrain_by_collective_opens(GArray *constraints, const GArray *visits)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH_VALUE (Visit, visit, visits) {
        if (g_strcmp0(visit->row->driver, "mpio") != 0 || !(visit->row->mode & TRACE_MODE_FRESH) ||
            visit->row->mode & TRACE_MODE_LOCAL)
            continue;
        char *own = g_strdup_printf("%s %s", visit->process->uid, visit->row->path);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, own));
        g_hash_table_insert(counts, own, GUINT_TO_POINTER(count + 1));

        g_autofree char *key =
            g_strdup_printf("%u %s %s", count, visit->step ? visit->step : "", visit->row->path);
        const Visit *first = g_hash_table_lookup(firsts, key);
        if (first) {
            constrain(constraints, first, opened(first), visit, opened(visit) + visit->row->busy);
            constrain(constraints, visit, opened(visit), first, opened(first) + first->row->busy);
        } else {
            g_hash_table_insert(firsts, g_steal_pointer(&key), visit);
        }
    }
}

static int compare_states(const void *first, const void *second)
{
    const struct trace_file *a = ((const Visit *)first)->row, *b = ((const Visit *)second)->row;
    int by_path = strcmp(a->path, b->path);
    if (by_path || a->close_mtime != b->close_mtime)
        return by_path ? by_path : COMPARE(a->close_mtime, b->close_mtime);
    return COMPARE(changed_file(b), changed_file(a));
}

/* Otherwise it may have seen the writer's work half done. */
static bool precedes_writer(const struct trace_file *visit, const struct trace_file *writer)
{
    if (visit->inode != writer->inode || visit->close_mtime != writer->open_mtime)
        return visit->inode != writer->inode || visit->close_mtime < writer->open_mtime;
    return visit->close_size == writer->open_size;
}

/* Whoever left a file in an older state comes before the writer of the next. This trusts the
 * order of modification times, which some file systems take from the writers' own clocks. */
static void constrain_by_later_stamps(GArray *constraints, GArray *visits)
{
    g_array_sort(visits, compare_states);
    const Visit *next_writer = NULL;
    for (guint i = visits->len; i--;) {
        const Visit *visit = &g_array_index(visits, Visit, i);
        if (visit->row->mode & TRACE_MODE_LOCAL)
            continue;
        if (next_writer && strcmp(next_writer->row->path, visit->row->path) == 0 &&
            next_writer->row->close_mtime > visit->row->close_mtime &&
            g_strcmp0(next_writer->step, visit->step) != 0) {
            bool surely_apart = precedes_writer(visit->row, next_writer->row);
            constrain(constraints, visit, closed(visit), next_writer,
                      surely_apart ? began_writing(next_writer) : closed(next_writer));
        }
        if (changed_file(visit->row))
            next_writer = visit;
    }
}

/* The least forward shifts that meet the constraints; false if they contradict each other. */
static bool solve(const GArray *constraints, Time *shifts, guint clocks)
{
    memset(shifts, 0, clocks * sizeof *shifts);
    for (guint round = 0; round <= MIN(clocks, MOST_ROUNDS); round++) {
        bool moved = false;
        FOR_EACH_VALUE (Constraint, constraint, constraints) {
            Time least = shifts[constraint->from] + constraint->lead;
            if (least > TRACE_MAX_COORDINATE / 2)
                return false;
            if (shifts[constraint->to] < least) {
                shifts[constraint->to] = least;
                moved = true;
            }
        }
        if (!moved)
            return true;
    }
    return false;
}

/* If not all can be met, only the surest are. */
static bool find_shifts(GArray *visits, Time *shifts, guint clocks)
{
    g_autoptr(GArray) constraints = g_array_new(FALSE, FALSE, sizeof(Constraint));
    constrain_by_equal_stamps(constraints, visits);
    guint surest = constraints->len;
    constrain_by_collective_opens(constraints, visits);
    constrain_by_later_stamps(constraints, visits);
    return solve(constraints, shifts, clocks) ||
           solve(g_array_set_size(constraints, surest), shifts, clocks);
}

static bool clocks_agree(const Workflow *workflow, Time *shifts)
{
    g_autoptr(GArray) visits = list_shared_visits(workflow->recordings);
    bool agree = find_shifts(visits, shifts, workflow->clocks);
    for (guint clock = 0; clock < workflow->clocks; clock++)
        agree = agree && !shifts[clock];
    return agree;
}

static void correct_skew(Workflow *workflow)
{
    g_autofree Time *shifts = g_new(Time, workflow->clocks);
    /* Mostly they do, even if each writer is taken to write for as long as it has the file. */
    if (clocks_agree(workflow, shifts))
        return;
    g_autoptr(GHashTable) writings = writings_find(workflow->recordings);
    g_autoptr(GArray) visits = list_shared_visits(workflow->recordings);
    FOR_EACH_VALUE (Visit, visit, visits)
        visit->writing = g_hash_table_lookup(writings, visit->row);
    if (!find_shifts(visits, shifts, workflow->clocks)) {
        workflow_warn(workflow,
                      "the hosts' clocks contradict the files' stamps; the order across hosts is "
                      "by wall time. Raise --skew if the clocks are more than %g s apart",
                      time_seconds(workflow->skew));
        return;
    }
    FOR_EACH (Process, process, workflow->processes)
        process->origin += shifts[process->clock];

    /* Clocks that were this far off where stamps could tell may be as far off where they cannot. */
    for (guint clock = 0; clock < workflow->clocks; clock++)
        workflow->skew = MAX(workflow->skew, shifts[clock]);
}

static int compare_wall_times(const void *first, const void *second)
{
    const Recording *a = *(Recording *const *)first, *b = *(Recording *const *)second;
    return a->row.wall != b->row.wall ? COMPARE(a->row.wall, b->row.wall)
                                      : strcmp(a->row.uid, b->row.uid);
}

static int compare_origins(const void *first, const void *second)
{
    const Recording *a = *(Recording *const *)first, *b = *(Recording *const *)second;
    return COMPARE(a->process->origin, b->process->origin);
}

static Process *add_process(Workflow *workflow, Recording *recording)
{
    const struct trace_process *row = &recording->row;
    Process *process = g_new0(Process, 1);
    process->uid = row->uid;
    process->host = workflow_intern(workflow, row->host);
    process->command = row->command;
    process->directory = row->directory;
    process->source = recording->source;
    process->pid = row->pid;
    process->rank = row->rank;
    process->lossy = row->lossy;
    process->plain_files = row->plain_files;
    process->content = row->content;
    process->no_offsets = row->no_offsets;
    g_ptr_array_add(workflow->processes, process);
    return process;
}

void ingest_align_clocks(Workflow *workflow)
{
    GPtrArray *recordings = workflow->recordings;
    g_ptr_array_sort(recordings, compare_wall_times);
    workflow->wall = ((Recording *)g_ptr_array_index(recordings, 0))->row.wall;

    g_autoptr(GHashTable) first_of_boot = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Recording, recording, recordings) {
        Process *process = recording->process = add_process(workflow, recording);
        const char *boot = *recording->row.boot ? recording->row.boot : recording->row.host;
        const Recording *first = g_hash_table_lookup(first_of_boot, boot);
        if (first) {
            process->clock = first->process->clock;
        } else {
            g_hash_table_insert(first_of_boot, (char *)boot, recording);
            process->clock = workflow->clocks++;
            first = recording;
        }
        process->machine = first->process->host;
        process->origin =
            first->row.wall - workflow->wall + recording->row.monotonic - first->row.monotonic;
    }
    if (workflow->clocks > 1)
        correct_skew(workflow);

    g_ptr_array_sort(recordings, compare_origins);
    FOR_EACH (Recording, recording, recordings) {
        Process *process = recording->process;
        process->began = recording_time(recording, MIN(recording->row.born, 0));
        process->ended = recording_time(recording, recording->last_time);
        workflow->processes->pdata[recording_index] = process;
    }
}
