/* Starts a script without "#!" by both versions of posix_spawn, and prints their results. */
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

extern char **environ;
__typeof__(posix_spawn) old_posix_spawn;
__asm__(".symver old_posix_spawn, posix_spawn@GLIBC_2.2.5");

int main(void)
{
    char *words[] = {"./script", NULL};
    pid_t child;
    int old = old_posix_spawn(&child, words[0], NULL, NULL, words, environ);
    wait(NULL);
    printf("%d %d\n", old, posix_spawn(&child, words[0], NULL, NULL, words, environ));
    return 0;
}
