#include "untraced.h"

#include "tracer.h"

#include "trace/programs.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { FREE, BUSY, NOTED };

/* One is enough to make the report say so. */
static atomic_int state;
static char command[200];

static bool has_tracer(char *const *variables)
{
    for (; variables && *variables; variables++)
        if ((!strncmp(*variables, "LD_PRELOAD=", strlen("LD_PRELOAD=")) ||
             !strncmp(*variables, "HDF5_VOL_CONNECTOR=", strlen("HDF5_VOL_CONNECTOR="))) &&
            strstr(*variables, "dayu"))
            return true;
    return false;
}

static bool claim(int expected)
{
    return atomic_compare_exchange_strong(&state, &expected, BUSY);
}

static void join_words(char *const *words)
{
    char *at = command, *last = command + sizeof command - 1;
    for (; *words && at < last; words++) {
        if (at > command)
            *at++ = ' ';
        at = mempcpy(at, *words, strnlen(*words, (size_t)(last - at)));
    }
    *at = '\0';
}

void untraced_note(const char *program, char *const *words, char *const *variables)
{
    if (!tracer_started() || !words || has_tracer(variables))
        return;
    int error = errno;
    /* Some try each folder of PATH in turn. */
    bool is_there = !program || !strchr(program, '/') || access(program, X_OK) == 0;
    errno = error;
    if (!is_there || !claim(FREE))
        return;
    join_words(words);
    /* Libraries put their questions to ldconfig or git that way. */
    state = trace_may_fail(command) ? FREE : NOTED;
    untraced_record_noted();
}

void untraced_record_noted(void)
{
    if (state != NOTED || !tracer_enter_to_change())
        return;
    if (claim(NOTED)) {
        struct trace_event event = {
            .kind = TRACE_EVENT_UNTRACED,
            .text = command,
            .time = dayu_record_now(),
            .task = dayu_record_task(),
        };
        dayu_record_append(TRACE_EVENT, &event);
        state = FREE;
    }
    tracer_leave();
}
