#include "record/identity.h"

#include "record/launch.h"
#include "record/lineage.h"
#include "record/naming.h"
#include "record/recorder.h"
#include "record/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#define MAX_ANCESTORS 16

static char option_task[OPTIONS_MAX_NAME];
static const char *run_label;
static struct identity_task task;
static char given_name[OPTIONS_MAX_NAME]; /* the user's, when `task` was worked out */
static struct lineage_process self;       /* pid 0: not read */
static bool forked;
static int64_t loading_time;
static enum trace_ending noted_ending;
static struct lineage_command command;

void identity_format_key(char key[IDENTITY_MAX_KEY], uint64_t number, const char *name)
{
    snprintf(key, IDENTITY_MAX_KEY, "%016" PRIx64 ":%.*s", number, OPTIONS_MAX_NAME - 1, name);
}

const char *identity_name_in_key(const char *key)
{
    const char *colon = strchr(key, ':');
    return colon ? colon + 1 : key;
}

__attribute__((constructor)) static void note_loading_time(void)
{
    loading_time = system_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void identity_configure(const char *name, const char *run)
{
    run_label = run;
    if (!strcmp(name, option_task))
        return;
    snprintf(option_task, sizeof option_task, "%s", name);
    tasks_forget_default();
}

static bool read_self(void)
{
    return self.pid || lineage_read_process(0, &self);
}

static bool read_given_name(char name[OPTIONS_MAX_NAME])
{
    memcpy(name, option_task, strlen(option_task) + 1);
    return name[0] || options_read_name("DAYU_TASK", name) || options_read_name("CURR_TASK", name);
}

/* Python's spawn and forkserver methods, and joblib, start workers as new programs. */
static bool is_pool_worker(const char *const *words)
{
    for (; words[0] && words[1]; words++) {
        if (!strcmp(words[0], "-c"))
            return !strncmp(words[1], "from multiprocessing.", strlen("from multiprocessing."));
        if (!strcmp(words[0], "-m"))
            return strstr(words[1], "loky.backend.popen_loky");
    }
    return false;
}

/* A worker may load HDF5 only after it was forked, or its parent never, and still belongs to the
 * parent's task. Finds that parent, and leaves its command in `command`. */
static uint64_t find_root(void)
{
    lineage_read_command(0, &command);
    if (!read_self())
        return system_random();
    struct lineage_process root = self, parent;
    for (int i = 0; i < MAX_ANCESTORS && (root.only_forked || is_pool_worker(command.words)); i++) {
        if (root.parent <= 0 || !lineage_read_process(root.parent, &parent))
            break;
        /* An orphan's new parent is no relation. */
        bool is_init = parent.pid == 1 || !strcmp(parent.name, "systemd");
        if (root.only_forked ? parent.stack != root.stack
                             : is_init && strcmp(parent.name, root.name) != 0)
            break;
        root = parent;
        lineage_read_command(root.pid, &command);
    }
    return lineage_hash(&root);
}

bool identity_has_worker(int pid)
{
    struct lineage_process process;
    for (int i = 0; i < MAX_ANCESTORS && pid > 0 && lineage_read_process(pid, &process); i++) {
        lineage_read_command(pid, &command);
        if (!process.only_forked && !is_pool_worker(command.words))
            return false;
        pid = process.parent;
        if (pid == recorder.pid)
            return true;
    }
    return false;
}

/* A process below dayu-run that was given another name is another task. */
static bool inherit_task(void)
{
    const char *key = getenv("DAYU_TASK_KEY");
    if (!key || !*key || (given_name[0] && strcmp(given_name, identity_name_in_key(key)) != 0))
        return false;
    snprintf(task.key, sizeof task.key, "%s", key);
    snprintf(task.name, sizeof task.name, "%s", identity_name_in_key(key));
    return true;
}

/* A forked child keeps what its parent found. */
static void identify_program(struct identity_program *program)
{
    program->family = find_root();
    naming_from_command(command.words, program->name);
    if (!launch_identify(&program->launch))
        program->launch = 0;
}

static void derive_task(void)
{
    const struct identity_program *program = &task.program;
    if (!task.named && !naming_from_scheduler(task.name))
        memcpy(task.name, program->name, strlen(program->name) + 1);
    /* An exec changes the program's name, but not the task. */
    if (program->launch)
        identity_format_key(task.key, program->launch, task.name);
    else
        identity_format_key(task.key, program->family, given_name);
}

/* Programs set the task's variable themselves, also after they have loaded HDF5 or were forked, so
 * it is read again whenever the task is asked for. */
const struct identity_task *identity_task(void)
{
    static char name[OPTIONS_MAX_NAME];
    read_given_name(name);
    if (task.key[0] && !strcmp(name, given_name))
        return &task;
    memcpy(given_name, name, strlen(name) + 1);
    if (!task.program.name[0])
        identify_program(&task.program);
    memcpy(task.name, given_name, strlen(given_name) + 1);
    task.named = task.name[0] || naming_from_nextflow(task.name);
    if (!inherit_task())
        derive_task();
    return &task;
}

int64_t identity_born(void)
{
    if (forked || !read_self())
        return 0;
    int64_t tick = 1000000000 / sysconf(_SC_CLK_TCK);
    int64_t age = system_clock(CLOCK_BOOTTIME) - ((int64_t)self.start_ticks + 1) * tick;
    int64_t born = dayu_record_now() - age;
    return born < 0 ? born : 0;
}

/* A preloaded tracer starts its clock at the exec, but for the loader's work. */
int64_t identity_started(void)
{
    int64_t born = identity_born();
    return recorder.plain_files && born < -loading_time ? -loading_time : born;
}

static const char *read_command_line(void)
{
    lineage_read_command(0, &command);
    for (const char **word = command.words + 1; *word; word++)
        command.text[*word - command.text - 1] = ' ';
    return command.words[0];
}

const struct trace_process *identity_describe_process(void)
{
    static struct trace_process process;
    static struct utsname names;
    static char uid[17];
    static char directory[PATH_MAX];
    identity_task();
    snprintf(uid, sizeof uid, "%016" PRIx64, system_random());
    uname(&names);
    process = (struct trace_process){
        .uid = uid,
        .host = names.nodename,
        .boot = *lineage_boot() ? lineage_boot() : names.nodename,
        .command = read_command_line(),
        .directory = getcwd(directory, sizeof directory),
        .run = run_label && *run_label ? run_label : NULL,
        .tracer_version = DAYU_VERSION,
        .monotonic = recorder.origin,
        .born = identity_born(),
        .ended = noted_ending == TRACE_ENDING_UNSEEN ? 0 : dayu_record_now(),
        .pid = recorder.pid,
        .parent_pid = getppid(),
        .rank = launch_rank(),
        .ranks = launch_size(),
        .ending = noted_ending,
        .plain_files = recorder.plain_files,
        .content = recorder.options.content,
        .lossy = recorder.lossy,
        .no_offsets = recorder.no_offsets,
    };
    process.wall = system_clock(CLOCK_REALTIME) - dayu_record_now();
    return &process;
}

void identity_note_fork(void)
{
    forked = true;
    self.pid = 0;
    noted_ending = TRACE_ENDING_UNSEEN;
}

void identity_note_ending(enum trace_ending ending)
{
    noted_ending = ending;
}

const char *dayu_record_default_name(const char *const *words)
{
    static char name[OPTIONS_MAX_NAME];
    struct system_guard guard;
    system_lock(&guard);
    if (!read_given_name(name) && !naming_from_nextflow(name) && !naming_from_scheduler(name))
        naming_from_command(words, name);
    system_unlock(&guard);
    return name;
}

const char *dayu_record_launch_key(const char *name)
{
    static char key[IDENTITY_MAX_KEY];
    struct system_guard guard;
    char clean[OPTIONS_MAX_NAME];
    uint64_t number;
    system_lock(&guard);
    /* The processes below compare it with their DAYU_TASK, which they clean too. */
    options_clean_name(name, clean);
    identity_format_key(key, launch_identify(&number) ? number : system_random(), clean);
    system_unlock(&guard);
    return key;
}
