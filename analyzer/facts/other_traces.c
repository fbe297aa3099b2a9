#include "facts/other_traces.h"

#include "trace/reader.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The search must stay short on a parallel file system, beside whatever else lies there. */
enum { MOST_ENTRIES_LISTED = 20000, MOST_FOLDERS_TRIED = 2000, MOST_FILES_READ = 500 };
#define LONGEST_PAUSE (TIME_SECOND * 60 * 60 * 24)

typedef struct {
    GPtrArray *folders;
    GHashTable *by_file;
} OtherTraces;

typedef struct {
    const Workflow *workflow;
    OtherTraces *found;
    GHashTable *by_path;  /* lists of the openings that the run made */
    GHashTable *own_uids; /* a copy of this trace is no other */
    GHashTable *tried;    /* folders */
    guint files_read;
    const char *folder; /* that is being read */
    bool is_own;        /* the process that is being read */
} Search;

/* One found the file as the other left it. */
static bool hands_over(const Opening *ours, const struct trace_file *theirs)
{
    if (ours->mode & theirs->mode & TRACE_MODE_INHERITED)
        return false;
    if (ours->mode & TRACE_MODE_WRITE && !(theirs->mode & TRACE_MODE_FRESH) &&
        stamp_equal(ours->after, (Stamp){theirs->open_size, theirs->open_mtime}))
        return true;
    return theirs->mode & TRACE_MODE_WRITE && !(ours->mode & TRACE_MODE_FRESH) &&
           stamp_equal(ours->before, (Stamp){theirs->close_size, theirs->close_mtime});
}

static bool take_row(void *context, enum trace_table table, const void *row)
{
    Search *search = context;
    if (table == TRACE_PROCESS) {
        const char *uid = ((const struct trace_process *)row)->uid;
        search->is_own = !uid || g_hash_table_contains(search->own_uids, uid);
        return true;
    }
    const struct trace_file *theirs = row;
    const GPtrArray *openings =
        theirs->path && !search->is_own ? g_hash_table_lookup(search->by_path, theirs->path) : NULL;
    FOR_EACH (Opening, ours, openings) {
        if (!hands_over(ours, theirs))
            continue;
        const char *folder = workflow_intern(search->workflow, search->folder);
        const File *file = ours->file->whole ? ours->file->whole : ours->file;
        g_hash_table_insert(search->found->by_file, (File *)file, (char *)folder);
        if (!g_ptr_array_find(search->found->folders, folder, NULL))
            g_ptr_array_add(search->found->folders, (char *)folder);
    }
    return true;
}

static bool is_of_the_time(const Workflow *workflow, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_mtim.tv_sec > (workflow->wall - LONGEST_PAUSE) / TIME_SECOND;
}

static void try_trace_in(Search *search, const char *parent)
{
    if (g_hash_table_size(search->tried) >= MOST_FOLDERS_TRIED ||
        !g_hash_table_add(search->tried, g_strdup(parent)))
        return;
    g_autofree char *folder = g_build_filename(parent, TRACE_DEFAULT_FOLDER, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    search->folder = folder;
    for (const char *name;
         listing && search->files_read < MOST_FILES_READ && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        bool is_trace = g_str_has_suffix(name, TRACE_SQLITE_SUFFIX) ||
                        g_str_has_suffix(name, TRACE_SPOOL_SUFFIX);
        if (!is_trace || !is_of_the_time(search->workflow, path))
            continue;
        search->files_read++;
        trace_read(path, TRACE_TABLE_BIT(TRACE_FILE), take_row, search, &(struct trace_problem){0});
    }
}

static void try_above(Search *search, const char *path)
{
    g_autofree char *folder = g_strdup(path);
    for (char *slash; (slash = strrchr(folder, '/')) && slash > folder;) {
        *slash = '\0';
        try_trace_in(search, folder);
    }
}

/* The nearest first. */
static void try_below(Search *search, const char *top)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(queue, g_strdup(top));
    guint listed = 0;
    FOR_EACH (char, folder, queue) {
        try_trace_in(search, folder);
        DIR *listing = listed < MOST_ENTRIES_LISTED ? opendir(folder) : NULL;
        for (const struct dirent *entry;
             listing && listed < MOST_ENTRIES_LISTED && (entry = readdir(listing)); listed++)
            if (entry->d_type == DT_DIR && entry->d_name[0] != '.' &&
                queue->len < MOST_FOLDERS_TRIED / 4 &&
                !g_str_equal(entry->d_name, TRACE_DEFAULT_FOLDER))
                g_ptr_array_add(queue, g_build_filename(folder, entry->d_name, NULL));
        if (listing)
            closedir(listing);
    }
}

/* The folders that hold the default trace folders that are being read. They count as tried. */
static GPtrArray *find_homes(Search *search)
{
    GPtrArray *homes = g_ptr_array_new();
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Process, process, search->workflow->processes) {
        g_hash_table_add(search->own_uids, (char *)process->uid);
        char *folder = g_path_get_dirname(process->source);
        g_autofree char *resolved =
            g_hash_table_add(folders, folder) ? realpath(folder, NULL) : NULL;
        if (!resolved || !g_str_equal(last_component(resolved), TRACE_DEFAULT_FOLDER))
            continue;
        char *home = g_path_get_dirname(resolved);
        if (g_hash_table_contains(search->tried, home))
            g_free(home);
        else if (g_hash_table_add(search->tried, home))
            g_ptr_array_add(homes, (char *)workflow_keep(search->workflow, home));
    }
    return homes;
}

static void index_openings(Search *search)
{
    FOR_EACH (File, file, search->workflow->files) {
        FOR_EACH (Opening, opening, file->openings) {
            if (!g_hash_table_contains(search->by_path, opening->path))
                g_hash_table_insert(search->by_path, (char *)opening->path, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(search->by_path, opening->path), opening);
        }
    }
}

static void *find_other_traces(const Facts *facts)
{
    OtherTraces *found = g_new(OtherTraces, 1);
    *found = (OtherTraces){g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
    g_autoptr(GHashTable) by_path =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) own_uids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Search search = {facts->workflow, found, by_path, own_uids, .tried = tried};
    g_autoptr(GPtrArray) homes = find_homes(&search);
    if (!homes->len)
        return found;

    index_openings(&search);
    FOR_EACH (char, home, homes) {
        g_autofree char *parent = g_path_get_dirname(home);
        try_above(&search, home);
        try_below(&search, home);
        try_below(&search, parent);
    }
    FOR_EACH (File, file, facts->workflow->files)
        if (!file->whole)
            try_above(&search, file->path);
    return found;
}

static void other_traces_free(void *pointer)
{
    OtherTraces *found = pointer;
    g_ptr_array_unref(found->folders);
    g_hash_table_unref(found->by_file);
    g_free(found);
}

static const OtherTraces *other_traces(const Facts *facts)
{
    static const Fact fact = {find_other_traces, other_traces_free};
    return facts_get(facts, &fact);
}

const GPtrArray *facts_other_traces(const Facts *facts)
{
    return other_traces(facts)->folders;
}

const char *facts_other_trace_of(const Facts *facts, const File *file)
{
    return g_hash_table_lookup(other_traces(facts)->by_file, file);
}
