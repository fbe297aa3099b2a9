/* The calls that start a program by an exec inside the C library, which no wrapper sees. */
#include "next.h"
#include "tracer.h"
#include "untraced.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int after_spawn(int error, char *const *arguments, char *const *environment)
{
    if (!error)
        untraced_note(NULL, arguments, environment);
    return error;
}

DAYU_EXPORT int posix_spawn(pid_t *child, const char *path,
                            const posix_spawn_file_actions_t *actions,
                            const posix_spawnattr_t *attributes, char *const arguments[],
                            char *const environment[])
{
    int error = NEXT(posix_spawn)(child, path, actions, attributes, arguments, environment);
    return after_spawn(error, arguments, environment);
}

DAYU_EXPORT int posix_spawnp(pid_t *child, const char *name,
                             const posix_spawn_file_actions_t *actions,
                             const posix_spawnattr_t *attributes, char *const arguments[],
                             char *const environment[])
{
    int error = NEXT(posix_spawnp)(child, name, actions, attributes, arguments, environment);
    return after_spawn(error, arguments, environment);
}

static void before_shell(const char *command)
{
    if (command)
        untraced_note(NULL, (char *[]){(char *)command, NULL}, environ);
}

DAYU_EXPORT int system(const char *command)
{
    before_shell(command);
    return NEXT(system)(command);
}

DAYU_EXPORT FILE *popen(const char *command, const char *mode)
{
    before_shell(command);
    return NEXT(popen)(command, mode);
}
