#include "record/naming.h"

#include "record/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct interpreter {
    const char *name;         /* without a version */
    const char *inline_flags; /* the letters after which code follows, and no script */
    const char *value_flags;  /* the letters after which a value follows */
};

static const struct interpreter interpreters[] = {
    {"python", "c", "WX"},  {"pypy", "c", "WX"}, {"ipython", "c", ""}, {"Rscript", "e", ""},
    {"julia", "eE", "tpJ"}, {"perl", "eE", "I"}, {"ruby", "e", "Ir"},  {"bash", "c", "oO"},
    {"sh", "c", "o"},       {"dash", "c", "o"},  {"zsh", "c", "o"},    {"ksh", "c", "o"},
};

static const char *const script_endings[] = {".py", ".pyc", ".sh", ".bash", ".R",
                                             ".r",  ".jl",  ".pl", ".rb",   NULL};

/* What schedulers call a job that was given no name. */
static const char *const untelling_names[] = {"wrap",   "sbatch",   "interactive", "bash",
                                              "sh",     "zsh",      "tcsh",        "STDIN",
                                              "(null)", "dayu-run", NULL};

static const char *const launchers[] = {"mpiexec", "mpiexec.hydra", "mpirun", "srun", NULL};

static bool is_among(const char *word, const char *const *choices)
{
    while (*choices && strcmp(word, *choices) != 0)
        choices++;
    return *choices;
}

/* Nextflow writes "align (sample 3)" at the top of the wrapper in each task's folder. */
bool naming_from_nextflow(char name[OPTIONS_MAX_NAME])
{
    static const char *const markers[] = {"\n### name: '", "\n# NEXTFLOW TASK: ", NULL};
    static char path[PATH_MAX];
    static char text[OPTIONS_MAX_NAME];
    const char *folder = getenv("NXF_TASK_WORKDIR");
    snprintf(path, sizeof path, "%s/.command.run", folder ? folder : ".");
    system_read_text(path, text, sizeof text);
    for (const char *const *marker = markers; *marker; marker++) {
        const char *found = strstr(text, *marker);
        if (found) {
            found += strlen(*marker);
            snprintf(name, OPTIONS_MAX_NAME, "%.*s", (int)strcspn(found, " '\n"), found);
            return name[0];
        }
    }
    return false;
}

/* As a job, the same task is "nf-align_(sample_3)". */
static void strip_nextflow_decoration(char *name)
{
    if (strncmp(name, "nf-", 3) != 0 || !name[3])
        return;
    memmove(name, name + 3, strlen(name + 3) + 1);
    char *tag = strstr(name + 1, "_(");
    if (tag)
        *tag = '\0';
}

bool naming_from_scheduler(char name[OPTIONS_MAX_NAME])
{
    bool found = options_read_name("SLURM_JOB_NAME", name) ||
                 options_read_name("PBS_JOBNAME", name) || options_read_name("LSB_JOBNAME", name) ||
                 (getenv("SGE_ROOT") && options_read_name("JOB_NAME", name));
    if (!found || is_among(name, untelling_names))
        return false;
    strip_nextflow_decoration(name);
    return true;
}

static const char *last_component(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

static const struct interpreter *find_interpreter(const char *program)
{
    size_t length = strcspn(program, "0123456789.");
    if (program[length + strspn(program + length, "0123456789.t")])
        return NULL;
    for (size_t i = 0; i < sizeof interpreters / sizeof *interpreters; i++)
        if (strlen(interpreters[i].name) == length &&
            !strncmp(program, interpreters[i].name, length))
            return &interpreters[i];
    return NULL;
}

/* Returns the script or module among an interpreter's arguments, or NULL. */
static const char *find_script(const struct interpreter *interpreter, const char *const *words)
{
    bool has_modules = strstr(interpreter->name, "py");
    for (; *words && (*words)[0] == '-'; words++) {
        if (!(*words)[1])
            return NULL;
        for (const char *flag = *words + 1; *flag && *flag != '-'; flag++) {
            if (strchr(interpreter->inline_flags, *flag))
                return NULL;
            if (has_modules && *flag == 'm') {
                const char *module = flag[1] ? flag + 1 : words[1];
                /* This one only runs the script after it. */
                if (module && !strcmp(module, "mpi4py"))
                    break;
                return module;
            }
            if (strchr(interpreter->value_flags, *flag)) {
                words += !flag[1] && words[1];
                break;
            }
        }
        if (words[1] && !strcmp(words[1], "mpi4py"))
            words++;
    }
    return *words;
}

/* Rscript becomes `R --file=script.R`. */
static const char *find_r_script(const char *const *words)
{
    for (; *words; words++)
        if (!strncmp(*words, "--file=", strlen("--file=")))
            return *words + strlen("--file=");
    return NULL;
}

/* Returns the command that a launcher starts. Which of its flags take a value is unknown, so a word
 * after a flag is taken for one unless it is an interpreter. */
static const char *const *skip_launcher(const char *const *words)
{
    if (!words[0] || !is_among(last_component(words[0]), launchers))
        return words;
    for (const char *const *word = words + 1; *word; word++) {
        const char *before = word[-1];
        bool follows_flag = before[0] == '-' && !strchr(before, '=');
        if (**word != '-' && (!follows_flag || find_interpreter(last_component(*word))))
            return word;
    }
    return words;
}

void naming_from_command(const char *const *words, char name[OPTIONS_MAX_NAME])
{
    words = skip_launcher(words);
    const char *program = words[0] ? last_component(words[0]) : "";
    const struct interpreter *interpreter = find_interpreter(program);
    const char *script = interpreter ? find_script(interpreter, words + 1) : NULL;
    if (!strcmp(program, "R"))
        script = find_r_script(words + 1);
    if (script && *script)
        program = last_component(script);
    snprintf(name, OPTIONS_MAX_NAME, "%s", *program ? program : "unnamed");
    char *ending = strrchr(name + 1, '.');
    if (ending && is_among(ending, script_endings))
        *ending = '\0';
}
