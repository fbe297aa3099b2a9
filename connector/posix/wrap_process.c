/* The calls that end a program without running its exit handlers. */
#include "next.h"
#include "tracer.h"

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
    note_ending(TRACE_ENDING_EXIT);
    NEXT(_exit)(status);
    __builtin_unreachable();
}

DAYU_EXPORT void _Exit(int status)
{
    _exit(status);
}

static void before_exec(void)
{
    tracer_wind_up(false);
    note_ending(TRACE_ENDING_EXEC);
}

static int exec_failed(int result)
{
    note_ending(TRACE_ENDING_UNSEEN);
    return result;
}

DAYU_EXPORT int execve(const char *path, char *const arguments[], char *const environment[])
{
    before_exec();
    return exec_failed(NEXT(execve)(path, arguments, environment));
}

DAYU_EXPORT int execv(const char *path, char *const arguments[])
{
    before_exec();
    return exec_failed(NEXT(execv)(path, arguments));
}

DAYU_EXPORT int execvp(const char *name, char *const arguments[])
{
    before_exec();
    return exec_failed(NEXT(execvp)(name, arguments));
}

DAYU_EXPORT int execvpe(const char *name, char *const arguments[], char *const environment[])
{
    before_exec();
    return exec_failed(NEXT(execvpe)(name, arguments, environment));
}

DAYU_EXPORT int fexecve(int number, char *const arguments[], char *const environment[])
{
    before_exec();
    return exec_failed(NEXT(fexecve)(number, arguments, environment));
}

enum list_form { LIST_WITH_PATH, LIST_WITH_NAME, LIST_WITH_ENVIRONMENT };

static int exec_list(enum list_form form, const char *program, const char *first, va_list rest)
{
    size_t count = 1;
    va_list counting;
    va_copy(counting, rest);
    for (const char *word = first; word; word = va_arg(counting, const char *))
        count++;
    va_end(counting);

    char *arguments[count];
    arguments[0] = (char *)first;
    for (size_t i = 1; i < count; i++)
        arguments[i] = va_arg(rest, char *);

    if (form == LIST_WITH_ENVIRONMENT)
        return execve(program, arguments, va_arg(rest, char *const *));
    return form == LIST_WITH_NAME ? execvp(program, arguments) : execv(program, arguments);
}

DAYU_EXPORT int execl(const char *path, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    int result = exec_list(LIST_WITH_PATH, path, first, rest);
    va_end(rest);
    return result;
}

DAYU_EXPORT int execlp(const char *name, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    int result = exec_list(LIST_WITH_NAME, name, first, rest);
    va_end(rest);
    return result;
}

DAYU_EXPORT int execle(const char *path, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    int result = exec_list(LIST_WITH_ENVIRONMENT, path, first, rest);
    va_end(rest);
    return result;
}
