/* Does file I/O on the smallest stacks that programs use: a thread's and a signal handler's. */
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { HANDLER_STACK = 8192, GUARD = 32768, UNTOUCHED = 7 };

static char memory[GUARD + HANDLER_STACK];

static void *in_thread(void *unused)
{
    FILE *file = fopen("thread.tmp", "w");
    fputs("thread", file);
    fclose(file);
    rename("thread.tmp", "thread.txt");
    return unused;
}

static void in_handler(int number)
{
    (void)number;
    int descriptor = open("handler.txt", O_WRONLY | O_CREAT, 0666);
    if (write(descriptor, "handler", strlen("handler")) < 0)
        _exit(2);
    close(descriptor);
}

int main(void)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
    pthread_create(&thread, &attributes, in_thread, NULL);
    pthread_join(thread, NULL);

    /* Where the processor's registers alone need more, the kernel refuses this stack. */
    memset(memory, UNTOUCHED, GUARD);
    sigaltstack(&(stack_t){.ss_sp = memory + GUARD, .ss_size = HANDLER_STACK}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = in_handler, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
    for (int i = 0; i < GUARD; i++)
        if (memory[i] != UNTOUCHED)
            return 1;
    return 0;
}
