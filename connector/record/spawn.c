/* A child that has run exec sends SIGCHLD when it ends. So the program is started by a go-between,
 * which runs no exec. Both borrow this process's memory, while this thread waits. */
#include "record/spawn.h"

#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define STACK_BYTES (16 << 10)
#define LIBRARY_PATH "LD_LIBRARY_PATH="

static _Alignas(16) char stacks[2][STACK_BYTES];
static const char *variables[2];

static void run_child(int (*body)(void *), void *words, char *stack)
{
    int child = clone(body, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, words);
    if (child > 0)
        syscall(SYS_wait4, child, NULL, __WALL, NULL);
}

static int become_program(void *words)
{
    syscall(SYS_execve, *(const char **)words, words, variables);
    return 1;
}

static int go_between(void *words)
{
    run_child(become_program, words, stacks[1]);
    return 0;
}

void spawn_and_wait(const char *const *words)
{
    for (char **variable = environ; variable && *variable; variable++)
        if (!strncmp(*variable, LIBRARY_PATH, strlen(LIBRARY_PATH)))
            variables[0] = *variable;
    run_child(go_between, (void *)words, stacks[0]);
}
