/* Python ends a pool's idle workers with SIGTERM, as on leaving `with Pool()`. The recorder takes
 * no signals, so a worker cannot tell that from a crash. Its parent can, and writes it in its
 * spool. */
#include "record/away.h"
#include "record/identity.h"
#include "record/recorder.h"
#include "record/system.h"
#include "trace/spool.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define MAX_MAPS_BYTES (16 << 20)

/* Never called: it tells a Python process from a shell or a launcher that kills a failed job. */
extern int Py_IsInitialized(void) __attribute__((weak, visibility("default")));

/* Returns the path of the spool that the process has mapped, within `maps`, or NULL. */
static const char *find_spool(int pid, char *maps)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/maps", pid);
    system_read_text(path, maps, MAX_MAPS_BYTES);
    char *end = strstr(maps, TRACE_SPOOL_SUFFIX "\n");
    if (!end)
        return NULL;
    end[strlen(TRACE_SPOOL_SUFFIX)] = '\0';
    const char *line = strrchr(maps, '\n');
    return strchr(line ? line : maps, '/');
}

static void mark_dismissed(const char *path, int pid)
{
    struct beginning {
        struct trace_spool_header header;
        struct trace_segment segment;
        struct trace_record record;
        struct trace_process process;
    } spool;
    int descriptor = system_open(path, O_RDWR);
    if (descriptor < 0)
        return;
    bool is_its_spool = system_read_at(descriptor, &spool, sizeof spool, 0) == sizeof spool &&
                        !memcmp(spool.header.magic, TRACE_SPOOL_MAGIC, sizeof spool.header.magic) &&
                        spool.header.version == TRACE_FORMAT_VERSION && spool.process.pid == pid;
    if (is_its_spool && spool.process.ending == TRACE_ENDING_UNSEEN) {
        spool.process.ending = TRACE_ENDING_DISMISSED;
        system_write_at(descriptor, &spool.process.ending, sizeof spool.process.ending,
                        offsetof(struct beginning, process.ending));
    }
    system_close(descriptor);
}

void dayu_record_signalling(int pid, int signal)
{
    if (signal != SIGTERM || pid <= 0 || !Py_IsInitialized)
        return;
    struct system_guard guard;
    recorder_notice_fork();
    system_lock(&guard);
    char *maps = identity_has_worker(pid) ? system_map(NULL, MAX_MAPS_BYTES, -1, 0) : NULL;
    if (maps) {
        const char *spool = find_spool(pid, maps);
        static char home[PATH_MAX];
        if (spool)
            mark_dismissed(spool, pid);
        if (spool && away_find_home(recorder.options.directory, spool, home))
            away_bring_home(home);
        munmap(maps, MAX_MAPS_BYTES);
    }
    system_unlock(&guard);
}
