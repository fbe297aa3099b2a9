/* A process that a signal kills cannot say so. The parent that waits for it can. */
#include "next.h"
#include "tracer.h"
#include "untraced.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/wait.h>

static atomic_bool has_killed;

DAYU_EXPORT int kill(pid_t pid, int signal)
{
    if (signal == SIGKILL)
        has_killed = true;
    if (tracer_started())
        dayu_record_signalling(pid, signal);
    return NEXT(kill)(pid, signal);
}

/* Parents end their helpers with SIGTERM or SIGKILL, but the latter also comes for lack of memory.
 */
static bool is_crash(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGABRT || signal == SIGILL ||
           signal == SIGFPE || (signal == SIGKILL && !has_killed);
}

static void note_death(pid_t child, int signal)
{
    if ((signal != SIGPIPE && !is_crash(signal)) || !tracer_enter_to_change())
        return;
    struct trace_event event = {
        .kind = signal == SIGPIPE ? TRACE_EVENT_CHILD_CUT_OFF : TRACE_EVENT_CHILD_CRASHED,
        .number = child,
        .time = dayu_record_now(),
        .task = dayu_record_task(),
    };
    dayu_record_append(TRACE_EVENT, &event);
    tracer_leave();
}

DAYU_EXPORT pid_t wait4(pid_t pid, int *status, int options, struct rusage *usage)
{
    int own;
    status = status ? status : &own;
    pid_t child = NEXT(wait4)(pid, status, options, usage);
    untraced_record_noted();
    if (child > 0 && WIFSIGNALED(*status))
        note_death(child, WTERMSIG(*status));
    return child;
}

DAYU_EXPORT pid_t wait3(int *status, int options, struct rusage *usage)
{
    return wait4(-1, status, options, usage);
}

DAYU_EXPORT pid_t waitpid(pid_t pid, int *status, int options)
{
    return wait4(pid, status, options, NULL);
}

DAYU_EXPORT pid_t wait(int *status)
{
    return wait4(-1, status, 0, NULL);
}

DAYU_EXPORT int waitid(idtype_t type, id_t id, siginfo_t *child, int options)
{
    int result = NEXT(waitid)(type, id, child, options);
    if (result == 0 && child && child->si_pid > 0 && !(options & WNOWAIT) &&
        (child->si_code == CLD_KILLED || child->si_code == CLD_DUMPED))
        note_death(child->si_pid, child->si_status);
    return result;
}
