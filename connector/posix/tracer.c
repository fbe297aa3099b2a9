#include "tracer.h"

#include "descriptor.h"
#include "filter.h"
#include "next.h"
#include "stream.h"
#include "untraced.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

_Static_assert(sizeof(off_t) == 8, "the wrappers treat the \"64\" functions as aliases");

static bool started;
static pid_t owner;
static PER_THREAD volatile bool inside;
static PER_THREAD int saved_errno;

bool tracer_started(void)
{
    return started;
}

bool tracer_enter(void)
{
    if (!started || inside)
        return false;
    inside = true;
    saved_errno = errno;
    return true;
}

void tracer_leave(void)
{
    errno = saved_errno;
    inside = false;
}

bool tracer_in_vfork_child(void)
{
    return started && getpid() != owner;
}

bool tracer_enter_to_change(void)
{
    return !inside && !tracer_in_vfork_child() && tracer_enter();
}

int64_t tracer_now(void)
{
    return started ? dayu_record_now() : 0;
}

void tracer_wind_up(bool streams_will_flush)
{
    untraced_record_noted();
    if (!tracer_enter_to_change())
        return;
    for (struct descriptor *each = descriptor_next(0); each;
         each = descriptor_next(each->number + 1)) {
        stream_settle_last(each, streams_will_flush);
        descriptor_stamp(each);
    }
    tracer_leave();
}

static void at_exit(void)
{
    tracer_wind_up(true);
}

static void in_forked_child(void)
{
    owner = getpid();
    for (struct descriptor *each = descriptor_next(0); each;
         each = descriptor_next(each->number + 1)) {
        descriptor_inherit(each);
        stream_inherit(each);
    }
}

static bool is_own_program(void)
{
    return strcmp(program_invocation_short_name, "dayu-analyze") == 0 ||
           strcmp(program_invocation_short_name, "dayu-run") == 0;
}

/* Standard streams can move data without any call that we see, so they are looked at now. */
static void adopt_standard_streams(void)
{
    FILE *const streams[] = {stdin, stdout, stderr};
    struct descriptor *output = NULL;

    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++) {
        stream_register(number, streams[number]);
        struct descriptor *descriptor = descriptor_adopt(number);
        if (!descriptor)
            continue;
        if (number == STDOUT_FILENO)
            output = descriptor;
        /* After 2>&1 both share one offset, which stdout's account covers. */
        if (number == STDERR_FILENO && output && output->inode == descriptor->inode)
            descriptor_ignore(number);
    }
}

/* glibc passes the program's arguments to constructors. */
__attribute__((constructor)) static void start(int argc, char **argv)
{
    int errno_at_start = errno;

    next_find_all();
    if (!is_own_program()) {
        filter_start(dayu_record_start(TRACE_LAYER_PLAIN)->directory, argc, argv);
        owner = getpid();
        pthread_atfork(NULL, NULL, in_forked_child);
        dayu_record_at_exit(at_exit);
        started = true;
        dayu_record_announce();
        adopt_standard_streams();
    }
    errno = errno_at_start;
}
