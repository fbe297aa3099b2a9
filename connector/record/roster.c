#include "record/roster.h"

#include "record/away.h"
#include "record/launch.h"
#include "record/lineage.h"
#include "record/options.h"
#include "record/recorder.h"
#include "record/spawn.h"
#include "record/system.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MANY_PROCESSES = 32,
    MANY_RANKS = 16,
    BATCH_FILES = 64,
    MANY_BATCHES = 8, /* are joined in their turn */
    MAX_MEMBERS = 1024,
    MAX_NAME = 84,
    LOCK_ATTEMPTS = 5000,
    LOCK_PAUSE_NS = 200000
};

struct member {
    int32_t pid;         /* 0: known to have ended */
    char name[MAX_NAME]; /* of its spool, whether or not that has been folded */
};

static struct {
    int32_t processes; /* that ever entered */
    int32_t ranks;     /* of the largest parallel launch among them */
    int32_t count;
    struct member members[MAX_MEMBERS];
} roster;

#define ROSTER_HEADER (sizeof roster - sizeof roster.members)
#define JOINED_PREFIX "joined."

/* The variable: what dayu-run said. */
static struct {
    uint64_t group;
    uint64_t place; /* where `root` means something */
    int root;       /* the process that dayu-run became */
    int preloaded;
    char joiner[PATH_MAX]; /* empty: nothing is joined */
} launch;

static char roster_path[64];

/* Programs clear their environment, or write over it. */
__attribute__((constructor)) static void read_variable(void)
{
    const char *value = secure_getenv(ROSTER_VARIABLE);
    int error = errno, length = 0;
    /* NOLINTNEXTLINE(cert-err34-c): a wrong number only names another list */
    if (value &&
        sscanf(value, "%" SCNx64 ":%" SCNx64 ":%d:%d:%n", &launch.group, &launch.place,
               &launch.root, &launch.preloaded, &length) == 4 &&
        length)
        snprintf(launch.joiner, sizeof launch.joiner, "%s", value + length);
    errno = error;
}

/* Processes with one place share their folder, their user and the meaning of process ids. */
static uint64_t place_of(const char *folder)
{
    uint64_t host = lineage_hash(&(struct lineage_process){.start_ticks = geteuid()});
    return system_hash(host, folder, strlen(folder));
}

const char *dayu_record_roster(const char *folder, const char *joiner, bool preloaded)
{
    static char value[PATH_MAX + 64];
    struct system_guard guard;
    system_lock(&guard);
    uint64_t group, place = place_of(folder);
    if (!launch_identify(&group))
        group = system_random();
    system_unlock(&guard);
    if (launch.root && launch.place == place)
        return NULL;
    if (launch.root ? !launch.joiner[0] : options_says_no(ROSTER_VARIABLE))
        joiner = "";
    snprintf(value, sizeof value, "%" PRIx64 ":%" PRIx64 ":%d:%d:%s", group, place, getpid(),
             preloaded, joiner);
    return value;
}

/* Gives up after a second, as the holder may have been stopped. */
static int open_locked(bool create)
{
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        int flags = O_RDWR | O_NOFOLLOW | O_CLOEXEC | (create ? O_CREAT : 0);
        int descriptor = (int)syscall(SYS_openat, AT_FDCWD, roster_path, flags, 0600);
        if (descriptor < 0)
            return -1;
        bool locked = flock(descriptor, LOCK_EX | LOCK_NB) == 0;
        struct stat file;
        bool own = fstat(descriptor, &file) == 0 && file.st_uid == geteuid();
        if (own && locked && file.st_nlink)
            return descriptor;
        system_close(descriptor);
        if (!own)
            return -1;
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = LOCK_PAUSE_NS}, NULL);
    }
    return -1;
}

static int load(uint64_t place, bool create)
{
    snprintf(roster_path, sizeof roster_path, "/dev/shm/dayu-%016" PRIx64 ".roster",
             place ^ launch.group);
    int descriptor = open_locked(create);
    if (descriptor < 0)
        return -1;
    long size = system_read_at(descriptor, &roster, sizeof roster, 0);
    if (size < (long)ROSTER_HEADER || roster.count < 0 ||
        size < (long)(ROSTER_HEADER + roster.count * sizeof *roster.members))
        memset(&roster, 0, ROSTER_HEADER);
    return descriptor;
}

static void save(int descriptor, bool keep)
{
    size_t size = ROSTER_HEADER + roster.count * sizeof *roster.members;
    if (!keep)
        system_unlink(roster_path);
    else if (system_write_at(descriptor, &roster, size, 0) < 0)
        system_discard_signal(errno);
    flock(descriptor, LOCK_UN); /* a child that was forked meanwhile would keep it */
    system_close(descriptor);
}

static const char *add_member(const char *name)
{
    if (roster.count == MAX_MEMBERS)
        return NULL;
    struct member *member = &roster.members[roster.count++];
    member->pid = recorder.pid;
    snprintf(member->name, sizeof member->name, "%s", name);
    return member->name;
}

static void add_self(const char *spool)
{
    const char *name = strrchr(spool, '/');
    bool known = false;
    for (int i = 0; name && i < roster.count; i++) {
        if (!strcmp(roster.members[i].name, name + 1))
            return;
        known |= roster.members[i].pid == recorder.pid;
    }
    roster.processes += name && add_member(name + 1) && !known;
    if (recorder.process->ranks > roster.ranks)
        roster.ranks = recorder.process->ranks;
}

/* Its end is the end of the launch. A rank's is not. */
static bool is_outermost(uint64_t place)
{
    return place == launch.place && launch.root == recorder.pid && launch_rank() < 0;
}

bool roster_is_command(void)
{
    return launch.root == recorder.pid && is_outermost(place_of(recorder.options.directory));
}

static bool has_entered;

/* The outermost process makes no list, so a launch of one process has none. */
void roster_enter(const char *spool)
{
    has_entered = false;
    if (!launch.joiner[0])
        return;
    uint64_t place = place_of(recorder.options.directory);
    int descriptor = is_outermost(place) ? -1 : load(place, true);
    if (descriptor < 0)
        return;
    add_self(spool);
    save(descriptor, true);
    has_entered = true;
}

static bool is_alive(int pid)
{
    return pid > 0 && (syscall(SYS_kill, pid, 0) == 0 || errno != ESRCH);
}

static bool is_batch(const struct member *member)
{
    return !strncmp(member->name, JOINED_PREFIX, strlen(JOINED_PREFIX));
}

struct census {
    int alive, files, batches;
};

static struct census take_census(bool exits)
{
    static char spool[PATH_MAX];
    struct census census = {0};
    for (struct member *member = roster.members; member < roster.members + roster.count; member++) {
        if (member->pid == recorder.pid && (exits || is_batch(member))) {
            member->pid = 0;
        } else if (member->pid && !is_alive(member->pid)) {
            member->pid = 0;
            snprintf(spool, sizeof spool, "%s/%.*s", recorder.options.directory, MAX_NAME,
                     member->name);
            away_bring_home(spool);
        }
        ++*(member->pid ? &census.alive : is_batch(member) ? &census.batches : &census.files);
    }
    return census;
}

/* Takes the ended members off the list, and puts their joined file on it. Returns the words of the
 * command that makes it. */
static const char *const *plan_join(bool with_batches)
{
    static char names[MAX_MEMBERS + 1][MAX_NAME];
    static const char *words[MAX_MEMBERS + 4];
    int taken = 0, kept = 0;
    snprintf(names[taken++], MAX_NAME, JOINED_PREFIX "%016" PRIx64 TRACE_SPOOL_SUFFIX,
             system_random());
    for (int i = 0; i < roster.count; i++) {
        const struct member *member = &roster.members[i];
        if (member->pid || (is_batch(member) && !with_batches))
            roster.members[kept++] = *member;
        else
            memcpy(names[taken++], member->name, MAX_NAME - 1);
    }
    roster.count = kept;
    add_member(names[0]);
    words[0] = launch.joiner;
    words[1] = recorder.options.directory;
    for (int i = 0; i <= taken; i++)
        words[2 + i] = i < taken ? names[i] : NULL;
    return words;
}

/* Returns the command to run, or NULL if there is nothing to join. */
static const char *const *review(int descriptor, uint64_t place, bool exits)
{
    struct census census = take_census(exits);
    bool outermost = exits && is_outermost(place);
    bool awaited = place == launch.place && launch.root != recorder.pid && is_alive(launch.root);
    bool last = exits && !census.alive && !awaited;
    bool wide = roster.ranks >= MANY_RANKS;
    bool many = wide || roster.processes >= MANY_PROCESSES;

    const char *const *words = NULL;
    if (many && (last || outermost) && census.files + census.batches > 1)
        words = plan_join(true);
    else if (many && census.files >= (launch.preloaded ? BATCH_FILES : MANY_PROCESSES))
        words = plan_join(census.batches >= MANY_BATCHES);
    /* Ranks that are short need not overlap, and the later ones must find the list. */
    bool more_may_come = wide && !outermost && roster.processes < roster.ranks;
    save(descriptor, words || !last || more_may_come);
    return words;
}

void roster_leave(const char *spool, bool exits)
{
    if (!launch.joiner[0] || !recorder.options.directory)
        return;
    uint64_t place = place_of(recorder.options.directory);
    for (int descriptor; (descriptor = load(place, false)) >= 0;) {
        if (spool && !has_entered)
            add_self(spool);
        has_entered = true;
        const char *const *words = review(descriptor, place, exits);
        if (!words)
            return;
        spawn_and_wait(words);
    }
}
