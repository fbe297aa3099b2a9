#include "doctor/trial.h"

#include "load/sources.h"
#include "model/installation.h"
#include "trace/reader.h"

#include <ftw.h>
#include <stdlib.h>

enum { MOST_OPEN_FOLDERS = 8 };

static void program_free(void *data)
{
    Program *program = data;
    g_free(program->name);
    g_strfreev(program->environment);
    g_ptr_array_unref(program->code);
    g_ptr_array_unref(program->plain_paths);
    g_free(program);
}

Program *trial_add_program(Trial *trial, int pid, char *name, char **environment)
{
    Program *program = g_new0(Program, 1);
    program->name = name;
    program->environment = environment;
    program->code = g_ptr_array_new_with_free_func(g_free);
    program->plain_paths = g_ptr_array_new_with_free_func(g_free);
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
    trial->hdf5_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    trial->plain_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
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
    Program *program; /* of the current process row; may be NULL */
} Reading;

static void take_file(const Reading *reading, const struct trace_file *file)
{
    bool is_hdf5 = file->layer == TRACE_LAYER_HDF5;
    Trial *trial = reading->trial;
    if (!file->path)
        return;
    g_hash_table_add(is_hdf5 ? trial->hdf5_paths : trial->plain_paths, g_strdup(file->path));
    if (reading->program && is_hdf5)
        reading->program->traced_hdf5 = true;
    else if (reading->program)
        g_ptr_array_add(reading->program->plain_paths, g_strdup(file->path));
}

static bool take_row(void *context, enum trace_table table, const void *row)
{
    Reading *reading = context;
    Trial *trial = reading->trial;
    if (table == TRACE_PROCESS) {
        const struct trace_process *process = row;
        reading->program = g_hash_table_lookup(trial->program_of, GINT_TO_POINTER(process->pid));
    } else if (table == TRACE_FILE) {
        take_file(reading, row);
    } else if (table == TRACE_OPERATION) {
        const struct trace_operation *operation = row;
        trial->reads += operation->action == TRACE_READ ? operation->calls : 0;
        trial->writes += operation->action == TRACE_WRITE ? operation->calls : 0;
        trial->bytes += operation->bytes;
    } else if (table == TRACE_EVENT) {
        const struct trace_event *event = row;
        if (event->kind == TRACE_EVENT_FAULT && event->text)
            g_ptr_array_add(trial->faults, g_strdup(event->text));
    }
    return true;
}

static void read_trace(Trial *trial)
{
    const unsigned tables = TRACE_TABLE_BIT(TRACE_FILE) | TRACE_TABLE_BIT(TRACE_OPERATION) |
                            TRACE_TABLE_BIT(TRACE_EVENT);
    g_autoptr(GPtrArray) paths = sources_find(&trial->folder, 1, NULL);
    FOR_EACH (char, path, paths) {
        Reading reading = {.trial = trial};
        struct trace_problem problem;
        if (trace_read(path, tables, take_row, &reading, &problem) != TRACE_OK)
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
