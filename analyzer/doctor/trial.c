#include "doctor/trial.h"

#include "base/installation.h"
#include "load/sources.h"
#include "trace/columns.h"
#include "trace/reader.h"

#include <ftw.h>
#include <stdlib.h>

enum { MOST_OPEN_FOLDERS = 8 };

static GHashTable *path_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void add_path(GHashTable *set, const char *path)
{
    if (path && !g_hash_table_contains(set, path))
        g_hash_table_add(set, g_strdup(path));
}

static void program_free(void *data)
{
    Program *program = data;
    g_free(program->name);
    g_strfreev(program->environment);
    g_ptr_array_unref(program->code);
    g_hash_table_unref(program->plain_paths);
    g_hash_table_unref(program->driven_paths);
    g_hash_table_unref(program->described_paths);
    g_free(program);
}

Program *trial_add_program(Trial *trial, int pid, char *name, char **environment)
{
    Program *program = g_new0(Program, 1);
    program->name = name;
    program->environment = environment;
    program->code = g_ptr_array_new_with_free_func(g_free);
    program->plain_paths = path_set_new();
    program->driven_paths = path_set_new();
    program->described_paths = path_set_new();
    g_ptr_array_add(trial->programs, program);
    g_hash_table_insert(trial->program_of, GINT_TO_POINTER(pid), program);
    return program;
}

static Trial *trial_new(const char *folder)
{
    Trial *trial = g_new0(Trial, 1);
    trial->folder = realpath(folder, NULL);
    trial->programs = g_ptr_array_new_with_free_func(program_free);
    trial->program_of = g_hash_table_new(NULL, NULL);
    trial->hdf5_paths = path_set_new();
    trial->plain_paths = path_set_new();
    trial->faults = g_ptr_array_new_with_free_func(g_free);
    return trial;
}

static void trial_free(Trial *trial)
{
    free(trial->folder);
    g_ptr_array_unref(trial->programs);
    g_hash_table_unref(trial->program_of);
    g_hash_table_unref(trial->hdf5_paths);
    g_hash_table_unref(trial->plain_paths);
    g_ptr_array_unref(trial->faults);
    g_free(trial);
}

typedef struct {
    Trial *trial;
    Program *program;    /* of the current process row; may be NULL */
    GHashTable *path_of; /* by the id of an HDF5 file row; a member has the path of the whole */
} Reading;

static const char *path_of(const Reading *reading, int32_t file)
{
    return g_hash_table_lookup(reading->path_of, GINT_TO_POINTER(file));
}

static void take_file(const Reading *reading, const struct trace_file *file)
{
    if (file->layer != TRACE_LAYER_HDF5) {
        add_path(reading->trial->plain_paths, file->path);
        if (reading->program)
            add_path(reading->program->plain_paths, file->path);
        return;
    }
    char *path = g_strdup(file->whole ? path_of(reading, file->whole) : file->path);
    g_hash_table_insert(reading->path_of, GINT_TO_POINTER(file->id), path);
    if (!(file->mode & TRACE_MODE_PROBE))
        add_path(reading->trial->hdf5_paths, path);
    if (reading->program)
        reading->program->traced_hdf5 = true;
}

static void take_operation(Trial *trial, const struct trace_operation *operation)
{
    trial->reads += operation->action == TRACE_READ ? operation->calls : 0;
    trial->writes += operation->action == TRACE_WRITE ? operation->calls : 0;
    trial->bytes += operation->bytes;
}

static void take_contents(const Reading *reading, enum trace_table table,
                          const union trace_row *row)
{
    Program *program = reading->program;
    if (table == TRACE_DATASET)
        add_path(program->described_paths, path_of(reading, row->dataset.file));
    else if (table == TRACE_ATTRIBUTE)
        add_path(program->described_paths, path_of(reading, row->attribute.file));
    else if (table == TRACE_MAPPING)
        add_path(program->described_paths, row->mapping.source_file);
    else if (table == TRACE_REQUEST && row->request.kind == TRACE_RAW)
        add_path(program->driven_paths, path_of(reading, row->request.file));
}

static bool take_row(void *context, enum trace_table table, const void *data)
{
    Reading *reading = context;
    Trial *trial = reading->trial;
    const union trace_row *row = data;
    if (table == TRACE_PROCESS)
        reading->program =
            g_hash_table_lookup(trial->program_of, GINT_TO_POINTER(row->process.pid));
    else if (table == TRACE_FILE)
        take_file(reading, &row->file);
    else if (table == TRACE_OPERATION)
        take_operation(trial, &row->operation);
    else if (table == TRACE_EVENT && row->event.kind == TRACE_EVENT_FAULT && row->event.text)
        g_ptr_array_add(trial->faults, g_strdup(row->event.text));
    else if (reading->program)
        take_contents(reading, table, row);
    return true;
}

static void read_trace(Trial *trial)
{
    g_autoptr(GPtrArray) paths = sources_find(&trial->folder, 1, NULL);
    FOR_EACH (char, path, paths) {
        g_autoptr(GHashTable) paths_by_id = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        Reading reading = {.trial = trial, .path_of = paths_by_id};
        struct trace_problem problem;
        if (trace_read(path, TRACE_ALL_TABLES, take_row, &reading, &problem) != TRACE_OK)
            g_ptr_array_add(trial->faults, g_strdup(problem.text));
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

bool check_command(Checkup *checkup, char *const *command, bool watch, GError **error)
{
    g_autofree char *scratch = g_dir_make_tmp("dayu-doctor-XXXXXX", error);
    if (!scratch)
        return false;
    g_autofree char *launcher = installed_path("bin/dayu-run");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const char *const start[] = {launcher, "--dir", scratch, "--"};
    for (size_t i = 0; i < G_N_ELEMENTS(start); i++)
        g_strv_builder_add(builder, start[i]);
    for (char *const *word = command; *word; word++)
        g_strv_builder_add(builder, *word);
    g_auto(GStrv) words = g_strv_builder_end(builder);

    Trial *trial = trial_new(scratch);
    bool ran = trial_run(trial, words, watch, error);
    if (ran) {
        read_trace(trial);
        checkup->section = "command";
        diagnose_trial(checkup, trial);
    }
    trial_free(trial);
    nftw(scratch, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return ran;
}
