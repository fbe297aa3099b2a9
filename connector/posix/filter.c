#include "filter.h"

#include "record/record.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Lists end with NULL. */
static const char *const system_folders[] = {
    "/proc",  "/sys",  "/dev", "/etc",     "/run",       "/boot",    "/bin",     "/sbin", "/lib",
    "/lib64", "/snap", "/nix", "/var/lib", "/var/cache", "/var/log", "/var/run", NULL};

/* Both software and projects live in these, so only the parts of an installation are left out. */
static const char *const mixed_folders[] = {"/usr", "/opt", NULL};
static const char *const installation_parts[] = {
    "/bin/",     "/sbin/", "/lib/", "/lib64/",      "/libexec/",   "/share/",
    "/include/", "/etc/",  "/ssl/", "/conda-meta/", "/pyvenv.cfg", NULL};

/* Found anywhere in a path: packages, caches, and what runtimes pass among their own processes. */
static const char *const housekeeping[] = {
    "/__pycache__/",
    "/site-packages/",
    "/dist-packages/",
    ".egg-info/",
    ".dist-info/",
    "/.git/",
    "/.config/",
    "/.cache/fontconfig/",
    "/.cache/matplotlib/",
    "/.snakemake/",
    "-pulp.", /* Snakemake's scheduler talks to its solver so */
    "/.nextflow",
    "/.command.",
    "/dask-scratch-space",
    "/ray/session_",
    "/ray/ray_current_cluster",
    "/sh-thd.",
    "/ompi.",
    "/pmix_",
    "/hydra_hwloc_",
    "/dev/shm/mpich_",
    "/dev/shm/sem.",
    "/dev/shm/sm_segment.",
    "/dev/shm/vader_segment.",
    "/dev/shm/ucx_",
    "/dev/shm/__KMP_",
    "/dev/shm/torch_",
    "/dev/shm/pym-",
    "/dev/shm/plasma",
    NULL};

static const char *const code_suffixes[] = {".py", ".pyc", ".so", ".sh",  ".bash", ".pl",
                                            ".pm", ".R",   ".jl", ".smk", NULL};
static const char *const interpreters[] = {"python", "pypy", "sh",   "bash",  "dash", "zsh", "ksh",
                                           "tcsh",   "csh",  "perl", "julia", "ruby", NULL};

enum { MAX_CHOICES = 128, MAX_PREFIXES = 3 };

/* The folders of DAYU_INCLUDE and DAYU_EXCLUDE. */
static struct {
    const char *folder;
    bool wanted;
} choices[MAX_CHOICES];
static int choice_count;

static const char *prefixes[MAX_PREFIXES + 1];
static const char *trace, *script, *working_folder;

/* A lasting, resolved copy of a path, with "" for the root; NULL if there is no room. */
static const char *keep_resolved(const char *path)
{
    static char pool[16 * PATH_MAX];
    static size_t used;
    char *kept = pool + used;

    if (sizeof pool - used < PATH_MAX || !dayu_record_resolve(path, kept))
        return NULL;
    size_t length = strlen(kept);
    while (length > 0 && kept[length - 1] == '/')
        kept[--length] = '\0';
    used += length + 1;
    return kept;
}

/* The rest of `path` from the slash after `folder`, or NULL if it lies elsewhere. */
static const char *below(const char *path, const char *folder)
{
    if (!folder)
        return NULL;
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] != '/' && path[length] != '\0'))
        return NULL;
    return path + length;
}

static bool contains_any(const char *text, const char *const *parts)
{
    for (; *parts; parts++)
        if (strstr(text, *parts))
            return true;
    return false;
}

static bool is_listed(const char *text, size_t length, const char *const *list)
{
    for (; *list; list++)
        if (strlen(*list) == length && memcmp(text, *list, length) == 0)
            return true;
    return false;
}

static void add_choices(const char *variable, bool wanted)
{
    const char *cursor = getenv(variable);

    while (cursor && *cursor) {
        char folder[PATH_MAX];
        int length = (int)strcspn(cursor, ":");
        snprintf(folder, sizeof folder, "%.*s", length, cursor);
        cursor += length + (cursor[length] == ':');
        if (length == 0)
            continue;
        const char *kept = choice_count < MAX_CHOICES ? keep_resolved(folder) : NULL;
        if (!kept) {
            dayu_record_fault(DAYU_FAULT_HARMLESS, "%s: cannot use %s", variable, folder);
            continue;
        }
        choices[choice_count].folder = kept;
        choices[choice_count++].wanted = wanted;
    }
}

static void add_prefix(const char *folder)
{
    int count = 0;
    while (prefixes[count])
        count++;
    if (folder && *folder && count < MAX_PREFIXES)
        prefixes[count] = keep_resolved(folder);
}

/* "python3.12" counts as "python". */
static bool is_interpreter(const char *program)
{
    const char *name = basename(program);
    return is_listed(name, strcspn(name, "0123456789."), interpreters);
}

static void find_script(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] != '-') {
            script = keep_resolved(argv[i]);
            return;
        }
        /* Code or a module follows, and the arguments after it are data. */
        bool is_long = argv[i][1] == '-';
        if (argv[i][1] == '\0' || (!is_long && strpbrk(argv[i], "cms")))
            return;
        if (!is_long && strchr(argv[i], 'e') && !strstr(basename(argv[0]), "sh"))
            return;
    }
}

static void find_software(int argc, char **argv)
{
    char program[PATH_MAX + sizeof "/conda-meta"] = "";

    add_prefix(getenv("CONDA_PREFIX"));
    add_prefix(getenv("VIRTUAL_ENV"));
    if (readlink("/proc/self/exe", program, PATH_MAX - 1) <= 0)
        return;
    bool interpreted = is_interpreter(program);
    if (interpreted)
        find_script(argc, argv);

    char *name = strrchr(program, '/');
    if (!name || name - program < 4 || memcmp(name - 4, "/bin", 4) != 0)
        return;
    char *prefix_end = name - 4;
    memcpy(prefix_end, "/conda-meta", sizeof "/conda-meta");
    if (interpreted || access(program, F_OK) == 0) {
        *prefix_end = '\0';
        add_prefix(program);
    }
}

void filter_start(const char *trace_folder, int argc, char **argv)
{
    trace = trace_folder ? keep_resolved(trace_folder) : NULL;
    working_folder = keep_resolved(".");
    add_choices("DAYU_EXCLUDE", false);
    add_choices("DAYU_INCLUDE", true);
    find_software(argc, argv);
}

/* The trace folder may be the working folder, so only the trace's own files are left out then. */
static bool is_trace(const char *path)
{
    const char *rest = below(path, trace);
    if (!rest)
        return false;
    if (working_folder && below(working_folder, trace))
        return strstr(rest, TRACE_SQLITE_SUFFIX) || strstr(rest, TRACE_SPOOL_SUFFIX);
    return true;
}

bool filter_is_trace_folder(const char *path)
{
    return trace && strcmp(path, trace) == 0;
}

/* The deepest folder that the user named decides; -1 if none holds the path. */
static int deepest_choice(const char *path)
{
    int best = -1;
    for (int i = 0; i < choice_count; i++)
        if (below(path, choices[i].folder) &&
            (best < 0 || strlen(choices[i].folder) > strlen(choices[best].folder)))
            best = i;
    return best;
}

static bool is_code(const char *path)
{
    const char *suffix = strrchr(basename(path), '.');
    if (suffix && is_listed(suffix, strlen(suffix), code_suffixes))
        return true;
    return script && strcmp(path, script) == 0;
}

static bool is_installed(const char *path)
{
    for (const char *const *prefix = prefixes; *prefix; prefix++) {
        const char *rest = below(path, *prefix);
        for (const char *const *part = installation_parts; rest && *part; part++)
            if (strncmp(rest, *part, strlen(*part)) == 0)
                return true;
    }
    return false;
}

/* A working folder inside a system folder is a project's. */
static bool is_in_project(const char *path, const char *system_folder)
{
    const char *depth = below(path, working_folder) ? below(working_folder, system_folder) : NULL;
    return depth && *depth;
}

static bool is_system(const char *path)
{
    if (below(path, "/dev/shm"))
        return false;
    for (const char *const *folder = system_folders; *folder; folder++)
        if (below(path, *folder))
            return !is_in_project(path, *folder);
    for (const char *const *folder = mixed_folders; *folder; folder++)
        if (below(path, *folder))
            return contains_any(path, installation_parts) && !is_in_project(path, *folder);
    return false;
}

/* Snakemake and Ray may run a task inside their own folders. */
static bool is_housekeeping(const char *path)
{
    const char *rest = below(path, working_folder);
    return contains_any(rest && contains_any(working_folder, housekeeping) ? rest : path,
                        housekeeping);
}

bool filter_wants(const char *path)
{
    if (is_trace(path))
        return false;
    int choice = deepest_choice(path);
    if (choice >= 0)
        return choices[choice].wanted;
    return !is_code(path) && !is_installed(path) && !is_system(path) && !is_housekeeping(path);
}

bool filter_rejects_on_sight(const char *path)
{
    /* /dev/stdin and /proc/self/fd/3 lead elsewhere, and so may a link into an included folder. */
    if (path[0] != '/' || choice_count > 0 || below(path, "/dev") || strstr(path, "/fd/") ||
        strstr(path, "/.."))
        return false;
    return !filter_wants(path);
}
