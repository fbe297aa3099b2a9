/* A run that was moved or copied has its files at other paths than the trace says. */
#include "ingest/passes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_WITNESSES = 64 };

static bool is_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

/* The deepest folder decides. */
static const char *map_path(const Workflow *workflow, const GArray *maps, const char *path)
{
    const PathMap *best = NULL;
    FOR_EACH_VALUE (PathMap, map, maps)
        if (is_below(path, map->from) && (!best || strlen(map->from) > strlen(best->from)))
            best = map;
    if (!best)
        return path;
    g_autofree char *mapped = g_strconcat(best->to, path + strlen(best->from), NULL);
    return workflow_intern(workflow, mapped);
}

static void map_event(const Workflow *workflow, const GArray *maps, struct trace_event *row)
{
    bool names_two = row->kind == TRACE_EVENT_FILE_RENAME || row->kind == TRACE_EVENT_FILE_LINK;
    if (names_two)
        row->text = map_path(workflow, maps, row->text);
    if ((row->kind >= TRACE_EVENT_FILE_RENAME && row->kind <= TRACE_EVENT_DOCUMENT) ||
        row->kind == TRACE_EVENT_EXTERNAL_LINK || row->kind == TRACE_EVENT_FILE_TOUCH)
        row->path = map_path(workflow, maps, row->path);
}

static void map_recording(const Workflow *workflow, const GArray *maps, Recording *recording)
{
    recording->row.directory = map_path(workflow, maps, recording->row.directory);
    FOR_EACH_VALUE (struct trace_file, row, recording->files)
        if (row->id)
            row->path = map_path(workflow, maps, row->path);
    FOR_EACH_VALUE (struct trace_mapping, row, recording->mappings)
        row->source_file = map_path(workflow, maps, row->source_file);
    FOR_EACH_VALUE (struct trace_event, row, recording->events)
        map_event(workflow, maps, row);
    /* Source that is still in its old place has the time that lets reports quote it. */
    FOR_EACH_VALUE (struct trace_code, row, recording->codes) {
        const char *mapped = row->id ? map_path(workflow, maps, row->path) : row->path;
        if (mapped != row->path && !g_file_test(row->path, G_FILE_TEST_EXISTS))
            row->path = mapped;
    }
}

/* Of some of the run's files, how many are in the new place, and how many have their old time. */
typedef struct {
    guint looked_for, found, on_time;
} Witnesses;

static void look_for(Witnesses *witnesses, const struct trace_file *row, const char *path)
{
    struct stat status;
    witnesses->looked_for++;
    if (stat(path, &status) != 0 || status.st_size != row->close_size)
        return;
    witnesses->found++;
    witnesses->on_time +=
        status.st_mtim.tv_sec * TIME_SECOND + status.st_mtim.tv_nsec == row->close_mtime;
}

static int compare_ends(const void *first, const void *second)
{
    const Recording *a = *(Recording *const *)first, *b = *(Recording *const *)second;
    int order = COMPARE(b->row.wall + b->last_time, a->row.wall + a->last_time);
    return order ? order : strcmp(a->row.uid, b->row.uid);
}

/* The files that were closed last are the likeliest to be still as they were seen. */
static Witnesses ask_witnesses(const Workflow *workflow, const GArray *maps)
{
    Witnesses witnesses = {0};
    g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
    g_ptr_array_sort(workflow->recordings, compare_ends);
    FOR_EACH (Recording, recording, workflow->recordings) {
        for (guint i = recording->files->len; i-- && witnesses.looked_for < MOST_WITNESSES;) {
            const struct trace_file *row = &g_array_index(recording->files, struct trace_file, i);
            const char *path =
                row->id && row->close_size > 0 ? map_path(workflow, maps, row->path) : row->path;
            if (path != row->path && g_hash_table_add(asked, (char *)path))
                look_for(&witnesses, row, path);
        }
    }
    return witnesses;
}

static const char *recorded_folder(const Recording *recording)
{
    FOR_EACH_VALUE (struct trace_event, row, recording->events)
        if (row->kind == TRACE_EVENT_FOLDER)
            return row->path;
    return NULL;
}

/* The two places of the trace, less the components at their ends that are the same. */
static bool guess_map(const Workflow *workflow, const Recording *recording, PathMap *map)
{
    g_autofree char *folder = g_path_get_dirname(recording->source);
    g_autofree char *now = realpath(folder, NULL);
    g_autofree char *then = g_canonicalize_filename(recorded_folder(recording), "/");
    g_autofree char *then_resolved = realpath(then, NULL);
    if (!now || g_strcmp0(now, then_resolved) == 0)
        return false;
    while (strchr(then, '/') && strchr(now, '/') &&
           g_str_equal(last_component(then), last_component(now))) {
        *strrchr(then, '/') = '\0';
        *strrchr(now, '/') = '\0';
    }
    *map = (PathMap){workflow_keep(workflow, then), workflow_keep(workflow, now)};
    return !g_str_equal(then, now);
}

/* A trace may also be moved alone, so the files have to bear the guess out. */
static GArray *find_maps(const Workflow *workflow)
{
    g_autoptr(GArray) maps = g_array_new(FALSE, FALSE, sizeof(PathMap));
    const Recording *first = NULL;
    FOR_EACH (Recording, recording, workflow->recordings)
        if ((!first || recording->row.wall < first->row.wall) && recorded_folder(recording))
            first = recording;
    PathMap map;
    if (!first || !guess_map(workflow, first, &map))
        return NULL;
    g_array_append_val(maps, map);
    return ask_witnesses(workflow, maps).found ? g_steal_pointer(&maps) : NULL;
}

static const char *follow_maps(Workflow *workflow, const GArray *maps)
{
    Witnesses witnesses = ask_witnesses(workflow, maps);
    const PathMap *first = &g_array_index(maps, PathMap, 0);
    if (!witnesses.looked_for)
        workflow_warn(workflow, "--map-path: the run used no file below %s", first->from);
    FOR_EACH (Recording, recording, workflow->recordings)
        map_recording(workflow, maps, recording);
    if (!witnesses.found || witnesses.on_time)
        return NULL;
    g_autofree char *folder = g_strconcat(maps->len > 1 ? "" : first->to, "/", NULL);
    workflow_warn(workflow,
                  "the copy of the run in %s has not kept the files' times, so a file counts as "
                  "unchanged if it has its old size",
                  first->to);
    return workflow_keep(workflow, folder);
}

const char *ingest_follow_move(Workflow *workflow, const GArray *path_maps)
{
    g_autoptr(GArray) found = path_maps ? NULL : find_maps(workflow);
    return path_maps || found ? follow_maps(workflow, path_maps ? path_maps : found) : NULL;
}
