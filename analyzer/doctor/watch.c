/* A process that the variables did not reach, or that is linked statically, leaves no trace. So the
 * command is followed from outside: ptrace stops each process at its exec and its exit only, where
 * /proc tells its environment and its libraries. */
#include "doctor/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_CANNOT_RUN = 126 };

static const long events = PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | PTRACE_O_TRACEFORK |
                           PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE;

static pid_t child;

/* The pieces of /proc/PID/NAME between separators; none if it cannot be read. */
static char **read_proc(pid_t pid, const char *name, char separator)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    g_autofree char *text = NULL;
    gsize size = 0;
    g_autoptr(GStrvBuilder) pieces = g_strv_builder_new();
    g_file_get_contents(path, &text, &size, NULL);
    for (gsize at = 0; at < size; at += strlen(text + at) + 1) {
        *strchrnul(text + at, separator) = '\0';
        g_strv_builder_add(pieces, text + at);
    }
    return g_strv_builder_end(pieces);
}

/* "python sim.py": the program, and its first argument if that names a script. */
static char *name_of(pid_t pid)
{
    g_auto(GStrv) words = read_proc(pid, "cmdline", '\0');
    if (!words[0])
        return g_strdup_printf("process %d", pid);
    g_autofree char *program = g_path_get_basename(words[0]);
    if (!words[1] ||
        !g_regex_match_simple("^[^\\s-]\\S*\\.(py|sh|R|jl|pl)$", words[1], G_REGEX_RAW, 0))
        return g_steal_pointer(&program);
    g_autofree char *script = g_path_get_basename(words[1]);
    return g_strconcat(program, " ", script, NULL);
}

static void note_libraries(Program *program, pid_t pid)
{
    g_auto(GStrv) lines = read_proc(pid, "maps", '\n');
    for (char **line = lines; *line; line++) {
        const char *path = strchr(*line, '/');
        if (path && strstr(*line, " r-xp ") &&
            !g_ptr_array_find_with_equal_func(program->code, path, g_str_equal, NULL))
            g_ptr_array_add(program->code, g_strdup(path));
    }
}

/* A new process may stop before its parent's event has told of it, so /proc is asked. */
static Program *program_of(Trial *trial, pid_t pid)
{
    Program *program = g_hash_table_lookup(trial->program_of, GINT_TO_POINTER(pid));
    if (program)
        return program;
    g_auto(GStrv) lines = read_proc(pid, "status", '\n');
    for (char **line = lines; *line && !program; line++) {
        if (g_str_has_prefix(*line, "Tgid:") || g_str_has_prefix(*line, "PPid:")) {
            gint64 elder = g_ascii_strtoll(strchr(*line, ':') + 1, NULL, 10);
            program = g_hash_table_lookup(trial->program_of, GINT_TO_POINTER(elder));
        }
    }
    g_hash_table_insert(trial->program_of, GINT_TO_POINTER(pid), program);
    return program;
}

static void on_stop(Trial *trial, pid_t pid, int status)
{
    int event = status >> 16;
    long stop_signal = WSTOPSIG(status);
    Program *program = program_of(trial, pid);

    if (event == PTRACE_EVENT_EXEC) {
        Program *started =
            trial_add_program(trial, pid, name_of(pid), read_proc(pid, "environ", '\0'));
        note_libraries(started, pid);
    } else if (event == PTRACE_EVENT_EXIT && program) {
        note_libraries(program, pid);
    }
    if (event == PTRACE_EVENT_STOP && stop_signal != SIGTRAP)
        ptrace(PTRACE_LISTEN, pid, NULL, NULL); /* job control stopped it */
    else
        ptrace(PTRACE_CONT, pid, NULL, event ? 0 : stop_signal);
}

static void follow(Trial *trial)
{
    for (;;) {
        int status = 0;
        pid_t pid = waitpid(-1, &status, __WALL);
        if (pid < 0 && errno != EINTR)
            return;
        if (pid > 0 && WIFSTOPPED(status)) {
            on_stop(trial, pid, status);
        } else if (pid == child) {
            trial->status = status;
            return;
        }
    }
}

static void pass_on(int number)
{
    kill(child, number);
}

/* Waits until the parent has had its chance to attach. */
static _Noreturn void become(char *const *command, const int gate[2])
{
    char nothing;
    close(gate[1]);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* standard output is the diagnosis alone */
    if (read(gate[0], &nothing, 1) == 0)
        execv(command[0], command);
    _exit(STATUS_CANNOT_RUN);
}

bool trial_run(Trial *trial, char *const *command, bool watch, GError **error)
{
    int gate[2];
    if (pipe2(gate, O_CLOEXEC) == 0)
        child = fork();
    else
        child = -1;
    if (child < 0) {
        g_set_error(error, DAYU_ERROR, 0, "cannot start the command: %s", g_strerror(errno));
        return false;
    }
    if (child == 0)
        become(command, gate);

    /* Ctrl-C ends the command alone, so that its first seconds can be diagnosed. */
    sighandler_t on_interrupt = signal(SIGINT, SIG_IGN);
    sighandler_t on_terminate = signal(SIGTERM, pass_on);
    trial->watched = watch && ptrace(PTRACE_SEIZE, child, NULL, events) == 0;
    close(gate[0]);
    close(gate[1]);
    follow(trial);
    signal(SIGINT, on_interrupt);
    signal(SIGTERM, on_terminate);
    return true;
}
