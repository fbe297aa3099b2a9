/* The trace knows files by their resolved paths, and only the links and views that it saw being
 * made. Users name results as they see them on disk, so --keep looks there too. */
#include "facts/keep.h"
#include "formats/hdf5/references.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A file on disk, and the objects to keep in it. */
typedef struct {
    Disk *disk;
    char *path;
    GHashTable *objects, *waiting; /* all, and those that have not been looked for */
    File *file;                    /* NULL if it was not traced */
    bool holds_kept;
} Visit;

struct Disk {
    const Workflow *workflow;
    GHashTable *kept;               /* datasets */
    GHashTable *by_path, *by_inode; /* the traced files that are still there */
    GHashTable *visits;             /* by path */
    GQueue queue;                   /* of those with waiting objects */
    guint hits;                     /* on traced datasets */
};

static void visit_free(void *pointer)
{
    Visit *visit = pointer;
    g_hash_table_unref(visit->waiting);
    g_hash_table_unref(visit->objects);
    g_free(visit->path);
    g_free(visit);
}

Disk *disk_new(const Workflow *workflow, GHashTable *kept)
{
    Disk *disk = g_new0(Disk, 1);
    disk->workflow = workflow;
    disk->kept = kept;
    disk->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    disk->by_inode = g_hash_table_new(g_int64_hash, g_int64_equal);
    disk->visits = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, visit_free);
    FOR_EACH (File, file, workflow->files) {
        if (file->fate == FATE_PRESENT)
            g_hash_table_insert(disk->by_path, (char *)file->path, file);
        g_hash_table_insert(disk->by_inode, &file->inode, file);
    }
    return disk;
}

void disk_free(Disk *disk)
{
    g_hash_table_unref(disk->visits);
    g_hash_table_unref(disk->by_inode);
    g_hash_table_unref(disk->by_path);
    g_free(disk);
}

/* A file that was linked or moved unseen still has its inode and its stamp. */
static File *traced_file(const Disk *disk, const char *path)
{
    File *file = g_hash_table_lookup(disk->by_path, path);
    struct stat status;
    if (file || stat(path, &status) != 0)
        return file;
    file = g_hash_table_lookup(disk->by_inode, &(int64_t){(int64_t)status.st_ino});
    Stamp stamp = {status.st_size, status.st_mtim.tv_sec * TIME_SECOND + status.st_mtim.tv_nsec};
    return file && stamp_equal(stamp, file->stamp) ? file : NULL;
}

static Visit *visit_of(Disk *disk, const char *path)
{
    Visit *visit = g_hash_table_lookup(disk->visits, path);
    if (!visit) {
        visit = g_new(Visit, 1);
        *visit = (Visit){.disk = disk,
                         .path = g_strdup(path),
                         .objects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .waiting = g_hash_table_new(g_str_hash, g_str_equal),
                         .file = traced_file(disk, path)};
        g_hash_table_insert(disk->visits, visit->path, visit);
    }
    return visit;
}

static void want(Visit *visit, const char *object)
{
    if (g_hash_table_contains(visit->objects, object) || g_hash_table_contains(visit->objects, "/"))
        return;
    if (g_hash_table_size(visit->waiting) == 0)
        g_queue_push_tail(&visit->disk->queue, visit);
    char *kept = g_strdup(object);
    g_hash_table_add(visit->objects, kept);
    g_hash_table_add(visit->waiting, kept);
}

/* One pass over a file's names. */
typedef struct {
    Visit *visit;
    GHashTable *objects;
    const char *glob; /* the user's; NULL: the objects are names */
} Pass;

static bool wants(const char *name, void *context)
{
    const Pass *pass = context;
    if (pass->glob)
        return keep_dataset_matches(pass->glob, name);
    g_autofree char *group = g_strdup(name);
    for (char *slash = group + strlen(group); slash; slash = strrchr(group, '/')) {
        *slash = '\0';
        if (g_hash_table_contains(pass->objects, *group ? group : "/"))
            return true;
    }
    return false;
}

static void keep(Visit *visit, Dataset *dataset)
{
    g_hash_table_add(visit->disk->kept, dataset);
    visit->holds_kept = true;
    visit->disk->hits++;
}

static void holds(int64_t token, void *context)
{
    Visit *visit = ((Pass *)context)->visit;
    Dataset *dataset =
        visit->file ? workflow_dataset_at(visit->disk->workflow, visit->file, token, TIME_NEVER)
                    : NULL;
    if (dataset)
        keep(visit, dataset);
}

static void refers(const char *path, const char *object, void *context)
{
    Visit *visit = ((Pass *)context)->visit;
    want(visit_of(visit->disk, path), object);
}

static void look_inside(Pass *pass)
{
    references_list(pass->visit->path, &(ReferenceSink){wants, holds, refers, pass});
}

/* Of a file that was traced all its life, the trace knows whether it refers to others. */
static bool may_refer(const File *file)
{
    if (file && !file->format->has_links)
        return false;
    if (!file || file->links || file->edited_untraced || !file->creator)
        return true;
    FOR_EACH (Dataset, dataset, file->datasets)
        if (dataset->layout == TRACE_LAYOUT_VIRTUAL || dataset->layout == TRACE_LAYOUT_EXTERNAL)
            return true;
    return file->openings && ((Opening *)file->openings->pdata[0])->layer == TRACE_LAYER_PLAIN;
}

static void keep_waiting(Visit *visit)
{
    g_autoptr(GHashTable) objects = visit->waiting;
    visit->waiting = g_hash_table_new(g_str_hash, g_str_equal);
    Pass pass = {visit, objects, NULL};
    guint named = 0;
    FOR_EACH (Dataset, dataset, visit->file ? visit->file->datasets : NULL) {
        if (!wants(dataset->name ? dataset->name : "/", &pass))
            continue;
        keep(visit, dataset);
        named += dataset->name && g_hash_table_contains(objects, dataset->name);
    }
    bool all_known = g_hash_table_contains(objects, "/") || named == g_hash_table_size(objects);
    if (!all_known || may_refer(visit->file))
        look_inside(&pass);
}

static void keep_all_waiting(Disk *disk)
{
    while (!g_queue_is_empty(&disk->queue))
        keep_waiting(g_queue_pop_head(&disk->queue));
}

void disk_keep_sources(Disk *disk, const GPtrArray *datasets)
{
    FOR_EACH (Dataset, view, datasets)
        if (view->layout == TRACE_LAYOUT_VIRTUAL && dataset_ended(view) == TIME_NEVER)
            want(visit_of(disk, view->file->path), view->name);
    keep_all_waiting(disk);
}

static bool keep_path(Disk *disk, const char *typed, const char *dataset_glob)
{
    char path[PATH_MAX];
    if (!realpath(typed, path))
        return false;
    Visit *visit = visit_of(disk, path);
    guint hits = disk->hits;
    if (dataset_glob) {
        Pass pass = {visit, NULL, dataset_glob};
        FOR_EACH (Dataset, dataset, visit->file ? visit->file->datasets : NULL)
            if (dataset->name && wants(dataset->name, &pass))
                keep(visit, dataset);
        look_inside(&pass);
    } else {
        want(visit, "/");
    }
    keep_all_waiting(disk);
    return disk->hits > hits || (visit->holds_kept && !dataset_glob);
}

static bool keep_folder(Disk *disk, const char *typed, const char *dataset_glob)
{
    char folder[PATH_MAX];
    if (!realpath(typed, folder))
        return false;
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    bool found = false;
    FOR_EACH (File, file, disk->workflow->files)
        if (!file->whole && g_str_has_prefix(file->path, prefix))
            found = keep_path(disk, file->path, dataset_glob) || found;
    return found;
}

bool disk_keep(Disk *disk, const char *file_glob, const char *dataset_glob)
{
    glob_t paths = {0};
    glob(file_glob, 0, NULL, &paths);
    g_autofree char *below_root = g_strconcat(disk->workflow->root, file_glob, NULL);
    if (paths.gl_pathc == 0 && !g_path_is_absolute(file_glob)) {
        globfree(&paths);
        glob(below_root, 0, NULL, &paths);
    }
    bool found = false;
    for (size_t index = 0; index < paths.gl_pathc; index++) {
        const char *path = paths.gl_pathv[index];
        if (keep_path(disk, path, dataset_glob) ||
            (g_file_test(path, G_FILE_TEST_IS_DIR) && keep_folder(disk, path, dataset_glob)))
            found = true;
    }
    globfree(&paths);
    return found;
}
