#include "record/identity.h"
#include "record/recorder.h"
#include "record/system.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAX_CAUSES 64
#define MAX_WARNING 1024

static const char *causes[MAX_CAUSES]; /* the formats that were used */
static struct stat standard_error;
static char deferred[MAX_WARNING];
static char earlier[MAX_WARNING]; /* the first warning from before there was a spool */

void faults_note_standard_error(void)
{
    fstat(STDERR_FILENO, &standard_error);
}

/* In a program that closed its standard error, that descriptor may now be one of its data files. */
static bool may_write_standard_error(void)
{
    struct stat now;
    if (fstat(STDERR_FILENO, &now) < 0)
        return false;
    if (S_ISCHR(now.st_mode) || S_ISFIFO(now.st_mode))
        return true;
    return standard_error.st_ino && now.st_dev == standard_error.st_dev &&
           now.st_ino == standard_error.st_ino;
}

/* A task's workers and ranks all meet the same fault. The trace folder may be that fault, so the
 * first to warn leaves a mark among the temporary files. A link needs no descriptor. */
static bool is_first_to_warn(const char *text)
{
    static char mark[PATH_MAX];
    const char *key = identity_task()->key, *folder = getenv("TMPDIR");
    uint64_t hash = system_hash(SYSTEM_HASH_SEED, key, strlen(key));
    hash = system_hash(hash, text, strlen(text));
    hash = system_hash(hash, &standard_error.st_ino, sizeof standard_error.st_ino);
    snprintf(mark, sizeof mark, "%s/dayu-warned-%016" PRIx64, folder && *folder ? folder : "/tmp",
             hash);
    return symlink("/dev/null", mark) == 0 || errno != EEXIST;
}

static void print(const char *text)
{
    static char line[MAX_WARNING + sizeof "dayu: \n"];
    int length = snprintf(line, sizeof line, "dayu: %s\n", text);
    for (int i = 0; i < length - 1; i++)
        if ((unsigned char)line[i] < ' ')
            line[i] = '?';
    if (may_write_standard_error() && is_first_to_warn(text) &&
        syscall(SYS_write, STDERR_FILENO, line, (size_t)length) < 0)
        system_discard_signal(errno);
}

static void record(const char *text)
{
    struct trace_event event = {.kind = TRACE_EVENT_FAULT, .text = text, .time = dayu_record_now()};
    event.task = dayu_record_task();
    dayu_record_append(TRACE_EVENT, &event);
}

static void warn(const char *text)
{
    print(text);
    if (recorder.process)
        record(text);
    else if (!earlier[0])
        snprintf(earlier, sizeof earlier, "%s", text);
}

static bool is_new_cause(const char *format)
{
    for (int i = 0; i < MAX_CAUSES && causes[i] != format; i++) {
        if (!causes[i]) {
            causes[i] = format;
            return true;
        }
    }
    return false;
}

void dayu_record_fault(enum dayu_fault fault, const char *format, ...)
{
    struct system_guard guard;
    recorder_notice_fork();
    system_lock(&guard);
    if (fault == DAYU_FAULT_LOSSY) {
        recorder.lossy = true;
        /* The trace must tell of the loss even if it has nothing else. */
        dayu_record_task();
    }
    if (fault == DAYU_FAULT_NO_OFFSETS)
        recorder.no_offsets = true;
    if (recorder.process) {
        recorder.process->lossy |= recorder.lossy;
        recorder.process->no_offsets |= recorder.no_offsets;
    }
    if (is_new_cause(format)) {
        char text[MAX_WARNING];
        va_list arguments;
        va_start(arguments, format);
        errno = guard.error;
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        warn(text);
    }
    system_unlock(&guard);
}

void faults_defer(const char *text)
{
    static uint64_t last;
    uint64_t hash = system_hash(SYSTEM_HASH_SEED, text, strlen(text));
    if (hash != last)
        snprintf(deferred, sizeof deferred, "%s", text);
    last = hash;
}

void faults_warn_deferred(void)
{
    if (deferred[0])
        warn(deferred);
    deferred[0] = '\0';
}

void faults_record_earlier(void)
{
    if (earlier[0])
        record(earlier);
    faults_warn_deferred();
}
