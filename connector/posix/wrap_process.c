/* The calls that end a program without running its exit handlers. */
#include "next.h"
#include "tracer.h"
#include "untraced.h"

#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

static void note_ending(enum trace_ending ending)
{
    if (tracer_started() && !tracer_in_vfork_child())
        dayu_record_ending(ending);
}

DAYU_EXPORT void _exit(int status)
{
    tracer_wind_up(false);
    if (tracer_started() && !tracer_in_vfork_child())
        dayu_record_exit(status);
    NEXT(_exit)(status);
    __builtin_unreachable();
}

DAYU_EXPORT void _Exit(int status)
{
    _exit(status);
}

static void before_exec(const char *program, char *const *arguments, char *const *environment)
{
    untraced_note(program, arguments, environment);
    tracer_wind_up(false);
    note_ending(TRACE_ENDING_EXEC);
}

static int goes_on(int result)
{
    note_ending(TRACE_ENDING_UNSEEN);
    return result;
}

DAYU_EXPORT int execve(const char *path, char *const arguments[], char *const environment[])
{
    before_exec(path, arguments, environment);
    return goes_on(NEXT(execve)(path, arguments, environment));
}

DAYU_EXPORT int execv(const char *path, char *const arguments[])
{
    before_exec(path, arguments, environ);
    return goes_on(NEXT(execv)(path, arguments));
}

DAYU_EXPORT int execvp(const char *name, char *const arguments[])
{
    before_exec(name, arguments, environ);
    return goes_on(NEXT(execvp)(name, arguments));
}

DAYU_EXPORT int execvpe(const char *name, char *const arguments[], char *const environment[])
{
    before_exec(name, arguments, environment);
    return goes_on(NEXT(execvpe)(name, arguments, environment));
}

DAYU_EXPORT int fexecve(int number, char *const arguments[], char *const environment[])
{
    before_exec(NULL, arguments, environment);
    return goes_on(NEXT(fexecve)(number, arguments, environment));
}

DAYU_EXPORT int execl(const char *path, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    int result = dayu_record_exec_list(DAYU_EXECL, path, first, rest);
    va_end(rest);
    return result;
}

DAYU_EXPORT int execlp(const char *name, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    int result = dayu_record_exec_list(DAYU_EXECLP, name, first, rest);
    va_end(rest);
    return result;
}

DAYU_EXPORT int execle(const char *path, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    int result = dayu_record_exec_list(DAYU_EXECLE, path, first, rest);
    va_end(rest);
    return result;
}

/* The parent leaves by a call of _exit inside the C library. */
DAYU_EXPORT int daemon(int keep_folder, int keep_streams)
{
    tracer_wind_up(false);
    note_ending(TRACE_ENDING_EXIT);
    return goes_on(NEXT(daemon)(keep_folder, keep_streams));
}
