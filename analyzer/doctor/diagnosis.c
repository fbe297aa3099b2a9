/* From what a trial saw to what was traced, and why the rest was not. */
#include "base/words.h"
#include "doctor/contents.h"
#include "doctor/trial.h"
#include "doctor/variables.h"
#include "formats/formats.h"

#include <string.h>
#include <sys/wait.h>

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127, OLDEST_MINOR = 14 };

/* What the libraries and files of one program come to. */
typedef struct {
    const Program *program;
    bool has_hdf5, has_plugin, is_untraceable;
    const char *setter;      /* code that names H5Pset_vol */
    const char *undescribed; /* a file whose data HDF5 moved, but not through the connector */
    const char *plain;       /* an HDF5 file that was seen as a plain file only */
} Signs;

static void check_status(Checkup *checkup, int status)
{
    if (WIFSIGNALED(status))
        remark(checkup, VERDICT_NOTE, "command-failed", NULL,
               "The command was ended by a signal (%s). What follows is about its run until then.",
               g_strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != 0)
        remark(checkup, VERDICT_WARNING, "command-failed",
               "See its messages above, and whether it fails without DaYu too.",
               "The command %s (status %d).",
               WEXITSTATUS(status) == STATUS_NOT_FOUND    ? "or one of its programs was not found"
               : WEXITSTATUS(status) == STATUS_CANNOT_RUN ? "could not be run"
                                                          : "failed",
               WEXITSTATUS(status));
}

#define SEEN_BY_OFFSETS                                                                            \
    "Trace it with dayu-run, which tells its datasets from the offsets that it moves, and report " \
    "while its files are still there."

static void check_library(Checkup *checkup, Signs *signs, const char *path, const Code *code)
{
    const char *name = signs->program->name;
    g_autofree char *version = g_strdup_printf("%u.%u.%u", code->major, code->minor, code->release);
    if (code->major == 1 && code->minor < OLDEST_MINOR) {
        signs->is_untraceable = true;
        remark(checkup, VERDICT_NOTE, "hdf5-too-old",
               SEEN_BY_OFFSETS " To see each call, run it with a shared HDF5 1.14 or later.",
               "%s uses HDF5 %s, which is too old for the connector (%s%s).", name, version,
               code->is_hdf5 ? "" : "statically linked into ", path);
    } else if (!code->is_hdf5 && !signs->program->traced_hdf5) {
        signs->is_untraceable = true;
        remark(checkup, VERDICT_NOTE, "hdf5-static",
               SEEN_BY_OFFSETS " To see each call, link it as `h5cc -shlib` does.",
               "%s has HDF5 %s statically linked into %s, where the connector cannot reach it.",
               name, version, path);
    } else if (signs->program->traced_hdf5) {
        remark(checkup, VERDICT_OK, "hdf5-version", NULL, "%s uses HDF5 %s (%s).", name, version,
               path);
    }
}

static GList *sorted_paths(GHashTable *set)
{
    return g_list_sort(g_hash_table_get_keys(set), (GCompareFunc)strcmp);
}

static const char *first_hdf5_file(GHashTable *among, GHashTable *except)
{
    g_autoptr(GList) paths = sorted_paths(among);
    for (const GList *each = paths; each; each = each->next)
        if (!g_hash_table_contains(except, each->data) && is_hdf5_file(each->data))
            return each->data;
    return NULL;
}

static Signs read_signs(Checkup *checkup, const Trial *trial, const Program *program)
{
    Signs signs = {.program = program};
    FOR_EACH (char, path, program->code) {
        const Code *code = code_in(path);
        signs.has_plugin |= g_str_has_suffix(path, "/" DAYU_PLUGIN_FILE);
        signs.has_hdf5 |= code->major > 0;
        if (code->sets_connector)
            signs.setter = path;
        if (code->major)
            check_library(checkup, &signs, path, code);
    }
    if (signs.has_hdf5) {
        signs.undescribed = first_hdf5_file(program->driven_paths, program->described_paths);
        signs.plain = first_hdf5_file(program->plain_paths, trial->hdf5_paths);
    }
    return signs;
}

/* Returns whether the program was given what HDF5 needs to load the connector. */
static bool check_variables(Checkup *checkup, const Program *program)
{
    static const char pass_them_on[] =
        "Whatever starts it resets the environment, as env -i, sudo, containers and `srun "
        "--export=NONE` do. Pass on the variables that `dayu-run --env` prints, or put dayu-run "
        "directly before this program.";
    char **environment = program->environment;
    g_autofree char *name = connector_name(g_environ_getenv(environment, "HDF5_VOL_CONNECTOR"));
    g_autofree char *folder =
        plugin_folder(g_environ_getenv(environment, "HDF5_PLUGIN_PATH"), NULL);
    if (!*name)
        remark(checkup, VERDICT_WARNING, "variables-lost", pass_them_on,
               "The variables did not reach %s: it started without HDF5_VOL_CONNECTOR.",
               program->name);
    else if (!g_str_equal(name, "dayu"))
        remark(checkup, VERDICT_WARNING, "connector-replaced", other_connector_advice,
               "%s started with the connector %s in HDF5_VOL_CONNECTOR.", program->name, name);
    else if (!folder)
        remark(checkup, VERDICT_WARNING, "plugin-not-on-path",
               "Where the workflow sets HDF5_PLUGIN_PATH, add to the variable instead of "
               "replacing it.",
               "%s started with the plugin not on its HDF5_PLUGIN_PATH.", program->name);
    return g_str_equal(name, "dayu") && folder;
}

static void explain_bypass(Checkup *checkup, const Signs *signs)
{
    const char *name = signs->program->name;
    const char *path = signs->undescribed ? signs->undescribed : signs->plain;
    if (!signs->has_plugin)
        remark(checkup, VERDICT_WARNING, "connector-not-loaded",
               "See whether the program itself sets or clears HDF5_VOL_CONNECTOR, "
               "HDF5_PLUGIN_PATH or HDF5_PLUGIN_PRELOAD before it first calls HDF5.",
               "%s used %s, but its HDF5 never loaded the connector, although the variables "
               "reached it.",
               name, path);
    else if (signs->setter)
        remark(checkup, VERDICT_WARNING, "own-connector",
               "Leave that call out, so that the file access list takes the connector from "
               "HDF5_VOL_CONNECTOR. DaYu stacks over another with under_vol.",
               "%s used %s without DaYu's connector. It seems to set a connector itself: %s calls "
               "H5Pset_vol.",
               name, path, signs->setter);
    else
        remark(checkup, VERDICT_NOTE, "plain-access", NULL,
               "%s used %s, but none of its datasets was seen. It copies the file, reads it "
               "without HDF5, or sets a connector itself.",
               name, path);
}

/* Returns whether the program holds an HDF5. */
static bool check_program(Checkup *checkup, const Trial *trial, const Program *program)
{
    Signs signs = read_signs(checkup, trial, program);
    if (!signs.has_hdf5 || signs.is_untraceable || g_str_equal(program->name, "dayu-analyze"))
        return signs.has_hdf5;
    if (!signs.has_plugin && !check_variables(checkup, program))
        return true;
    if (signs.undescribed || signs.plain)
        explain_bypass(checkup, &signs);
    else if (signs.has_plugin && !program->traced_hdf5 &&
             g_strcmp0(g_environ_getenv(program->environment, "DAYU_DIR"), trial->folder) != 0)
        remark(checkup, VERDICT_NOTE, "other-folder", NULL,
               "%s loaded the connector, but was given another trace folder, which is not read "
               "here.",
               program->name);
    return true;
}

static void check_netcdf3(Checkup *checkup, const Trial *trial)
{
    g_autoptr(GList) paths = sorted_paths(trial->plain_paths);
    const GList *first = paths;
    while (first && format_recognise(first->data) != &netcdf3_format)
        first = first->next;
    if (first)
        remark(checkup, VERDICT_NOTE, "netcdf-3",
               "Trace it with dayu-run, which sees the variables of such files.",
               "%s is a netCDF-3 file, which does not go through HDF5 and its connector.",
               (char *)first->data);
}

static void say_what_was_traced(Checkup *checkup, const Trial *trial)
{
    guint hdf5_files = g_hash_table_size(trial->hdf5_paths);
    guint plain_files = g_hash_table_size(trial->plain_paths);
    if (hdf5_files)
        remark(checkup, VERDICT_OK, "traced", NULL, "Traced %s: %s and %s of datasets, %s in all.",
               say_count(hdf5_files, "HDF5 file").text, say_count(trial->reads, "read").text,
               say_count(trial->writes, "write").text, say_bytes(trial->bytes).text);
    if (plain_files)
        remark(checkup, VERDICT_OK, "traced-plain", NULL,
               "Traced %s as plain bytes, which takes dayu-run.",
               say_count(plain_files, "file").text);
}

static void explain_silence(Checkup *checkup, const Trial *trial, bool saw_hdf5)
{
    static const char elsewhere[] =
        "If the work runs on another host, or in a container or service that the command only "
        "talks to, run the doctor there.";
    /* A workflow of Zarr stores or plain files is traced as it should be. */
    Verdict verdict = g_hash_table_size(trial->plain_paths) ? VERDICT_NOTE : VERDICT_WARNING;
    const char *cause = !trial->watched ? "and its processes were not watched to see why"
                        : saw_hdf5      ? "though HDF5 was loaded: it opened no HDF5 file"
                                        : "as none of its programs loaded HDF5";
    remark(checkup, verdict, "no-hdf5-io", elsewhere, "No HDF5 I/O of the command was traced, %s.",
           cause);
}

void diagnose_trial(Checkup *checkup, const Trial *trial)
{
    check_status(checkup, trial->status);
    int status = WIFEXITED(trial->status) ? WEXITSTATUS(trial->status) : 0;
    if (trial->programs->len <= 2 && (status == STATUS_NOT_FOUND || status == STATUS_CANNOT_RUN))
        return; /* the command never started: these are dayu-run, and the shell that records that */
    say_what_was_traced(checkup, trial);

    guint remarks_before = checkup->remarks->len;
    bool saw_hdf5 = false;
    FOR_EACH (Program, program, trial->programs)
        saw_hdf5 |= check_program(checkup, trial, program);
    check_netcdf3(checkup, trial);
    FOR_EACH (char, fault, trial->faults)
        remark(checkup, VERDICT_WARNING, "tracer-warning", NULL, "The tracer said: %s.", fault);

    if (g_hash_table_size(trial->hdf5_paths) == 0 && checkup->remarks->len == remarks_before)
        explain_silence(checkup, trial, saw_hdf5);
    if (!trial->watched)
        remark(checkup, VERDICT_NOTE, "not-watched", NULL,
               "The processes were not watched (--no-watch, or ptrace is not allowed here), so an "
               "old or static HDF5 and lost variables may have gone unnoticed.");
}
