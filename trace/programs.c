#include "trace/programs.h"

#include <string.h>

/* `names` has a space on each side of every name. */
static bool is_among(const char *command, const char *names)
{
    const char *end = command + strcspn(command, " "), *name = end;
    while (name > command && name[-1] != '/')
        name--;
    size_t length = (size_t)(end - name);
    for (const char *space = names; length && space; space = strchr(space + 1, ' '))
        if (strncmp(space + 1, name, length) == 0 && space[1 + length] == ' ')
            return true;
    return false;
}

bool trace_is_shell(const char *command)
{
    return is_among(command, " sh bash dash zsh ksh csh tcsh fish ");
}

bool trace_may_fail(const char *command)
{
    const char *script = trace_is_shell(command) ? strstr(command, " -c ") : NULL;
    if (script && !strpbrk(script, ";&\n"))
        command = script + strlen(" -c ") + (strncmp(script, " -c -- ", 7) ? 0 : 3);
    return is_among(command, " grep egrep fgrep test [ cmp diff expr which ls stat readlink"
                             " pgrep ps kill tty stty tput git uname hostname file nvidia-smi lscpu"
                             " ldd ldconfig gcc cc ld collect2 pkg-config getconf lsb_release"
                             " rm rmdir mkdir command type dayu-run dayu-analyze ");
}

bool trace_is_filter(const char *command)
{
    return is_among(command, " cat zcat tac tail head sort uniq cut tr sed awk gawk mawk grep yes"
                             " seq od xxd strings ncdump h5dump h5ls ");
}
