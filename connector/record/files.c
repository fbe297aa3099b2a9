/* What tells one file from another: its resolved path and its stamps. */
#include "record/away.h"
#include "record/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#define KNOWN_DEVICES 16

static int64_t nanoseconds(int64_t seconds, int64_t rest)
{
    return (int64_t)((uint64_t)seconds * 1000000000 + (uint64_t)rest);
}

/* Opens nothing: closing a second descriptor would drop the program's locks on the file. */
struct dayu_stamp dayu_record_stamp(int descriptor, const char *path)
{
    int from = descriptor < 0 ? AT_FDCWD : descriptor;
    int flags = descriptor < 0 ? 0 : AT_EMPTY_PATH;
    const char *name = descriptor < 0 && path ? path : "";
    unsigned wanted = STATX_TYPE | STATX_INO | STATX_NLINK | STATX_SIZE | STATX_MTIME | STATX_BTIME;
    struct statx full;
    if (statx(from, name, flags, wanted, &full) == 0) {
        bool has_birth = full.stx_mask & STATX_BTIME;
        return (struct dayu_stamp){
            .device = (int64_t)makedev(full.stx_dev_major, full.stx_dev_minor),
            .inode = (int64_t)full.stx_ino,
            .birth = has_birth ? nanoseconds(full.stx_btime.tv_sec, full.stx_btime.tv_nsec) : 0,
            .size = (int64_t)full.stx_size,
            .mtime = nanoseconds(full.stx_mtime.tv_sec, full.stx_mtime.tv_nsec),
            .regular = S_ISREG(full.stx_mode),
            .unlinked = full.stx_nlink == 0,
        };
    }
    /* Older containers forbid statx. */
    struct stat basic;
    if (errno == ENOENT || fstatat(from, name, &basic, flags) < 0)
        return (struct dayu_stamp){.size = -1};
    return (struct dayu_stamp){
        .device = (int64_t)basic.st_dev,
        .inode = (int64_t)basic.st_ino,
        .size = basic.st_size,
        .mtime = nanoseconds(basic.st_mtim.tv_sec, basic.st_mtim.tv_nsec),
        .regular = S_ISREG(basic.st_mode),
        .unlinked = basic.st_nlink == 0,
    };
}

/* On a parallel file system statfs asks every server, so each device is asked once. */
uint32_t files_system_type(int64_t device, int descriptor, const char *path)
{
    static uint64_t known[KNOWN_DEVICES]; /* the device, which fits in 32 bits, then the answer */
    static unsigned next;
    uint32_t key = (uint32_t)device + 1;
    for (int i = 0; i < KNOWN_DEVICES; i++) {
        uint64_t entry = __atomic_load_n(&known[i], __ATOMIC_RELAXED);
        if (entry >> 32 == key)
            return (uint32_t)entry;
    }
    struct statfs system;
    int result = descriptor < 0 ? statfs(path, &system) : fstatfs(descriptor, &system);
    uint32_t type = result == 0 ? (uint32_t)system.f_type : 0;
    unsigned slot = __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED) % KNOWN_DEVICES;
    __atomic_store_n(&known[slot], (uint64_t)key << 32 | type, __ATOMIC_RELAXED);
    return type;
}

/* Appends components that do not exist, so ".." can only be taken at its word. */
static bool append_components(char *resolved, const char *rest)
{
    size_t length = strcmp(resolved, "/") ? strlen(resolved) : 0;
    for (size_t part; *(rest += strspn(rest, "/")); rest += part) {
        part = strcspn(rest, "/");
        if (part == 2 && !strncmp(rest, "..", 2)) {
            while (length && resolved[--length] != '/')
                continue;
        } else if (part != 1 || *rest != '.') {
            if (length + 1 + part >= PATH_MAX)
                return false;
            resolved[length++] = '/';
            memcpy(resolved + length, rest, part);
            length += part;
        }
    }
    if (!length)
        resolved[length++] = '/';
    resolved[length] = '\0';
    return true;
}

static bool resolve_existing_part(const char *path, char *resolved)
{
    SCOPED_PATH prefix = dayu_record_borrow_path();
    size_t length = strlen(path);
    if (!prefix || length >= PATH_MAX)
        return false;
    memcpy(prefix, path, length);
    while (length) {
        while (length && prefix[--length] != '/')
            continue;
        prefix[length] = '\0';
        if (realpath(length ? prefix : path[0] == '/' ? "/" : ".", resolved))
            return append_components(resolved, path + length);
    }
    return false;
}

bool dayu_record_resolve(const char *path, char *resolved)
{
    int error = errno;
    bool done = resolved && path && *path &&
                (realpath(path, resolved) || resolve_existing_part(path, resolved));
    errno = error;
    return done;
}

/* One call, where realpath makes one for each component. */
bool files_follow_link(const char *link, char *resolved)
{
    ssize_t length = resolved ? readlink(link, resolved, PATH_MAX) : 0;
    if (length <= 0 || length == PATH_MAX || resolved[0] != '/')
        return false;
    resolved[length] = '\0';
    return true;
}

static bool resolve_descriptor(int descriptor, char *resolved)
{
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return files_follow_link(link, resolved);
}

/* The folder of the last file that was resolved. Whoever finds it in use goes without. */
static struct {
    bool in_use;
    size_t length;
    char path[PATH_MAX];
} last_folder;

static void remember_folder(const char *resolved)
{
    const char *slash = strrchr(resolved, '/');
    if (!slash || __atomic_exchange_n(&last_folder.in_use, true, __ATOMIC_ACQUIRE))
        return;
    last_folder.length = (size_t)(slash + 1 - resolved);
    memcpy(last_folder.path, resolved, last_folder.length);
    __atomic_store_n(&last_folder.in_use, false, __ATOMIC_RELEASE);
}

/* Files mostly lie beside the last one, and proving that is cheaper than asking /proc. */
static bool resolve_beside_last(const char *given, const struct dayu_stamp *stamp, char *resolved)
{
    const char *slash = strrchr(given, '/');
    const char *name = slash ? slash + 1 : given;
    size_t size = strlen(name) + 1;
    if (__atomic_exchange_n(&last_folder.in_use, true, __ATOMIC_ACQUIRE))
        return false;
    bool fits = last_folder.length && last_folder.length + size <= PATH_MAX;
    if (fits)
        memcpy(mempcpy(resolved, last_folder.path, last_folder.length), name, size);
    __atomic_store_n(&last_folder.in_use, false, __ATOMIC_RELEASE);

    struct stat entry;
    return fits && lstat(resolved, &entry) == 0 && entry.st_nlink == 1 &&
           (int64_t)entry.st_ino == stamp->inode && (int64_t)entry.st_dev == stamp->device;
}

static bool is_local(const struct dayu_stamp *stamp, int descriptor, const char *path)
{
    return stamp->size >= 0 &&
           away_is_local_type(files_system_type(stamp->device, descriptor, path));
}

static const char *find_path(const char *given, int descriptor, const struct dayu_stamp *stamp,
                             char *resolved)
{
    if (resolved && descriptor >= 0 && (!stamp->unlinked || !given)) {
        /* Elsewhere, a look-up by path may cost a trip to a server. */
        if (given && is_local(stamp, descriptor, given) &&
            resolve_beside_last(given, stamp, resolved))
            return resolved;
        if (resolve_descriptor(descriptor, resolved)) {
            remember_folder(resolved);
            return resolved;
        }
    }
    return dayu_record_resolve(given, resolved) ? resolved : given;
}

/* Where the trace is found later tells where these paths have moved to. */
static void record_folder_once(void)
{
    static int recorded_by;
    if (__atomic_exchange_n(&recorded_by, recorder.pid, __ATOMIC_RELAXED) != recorder.pid)
        dayu_record_append(TRACE_EVENT, &(struct trace_event){.kind = TRACE_EVENT_FOLDER,
                                                              .path = recorder.options.directory,
                                                              .task = dayu_record_task()});
}

struct trace_file *dayu_record_file_open(const struct trace_file *row, int descriptor,
                                         bool is_resolved)
{
    int error = errno;
    SCOPED_PATH resolved = dayu_record_borrow_path();
    struct dayu_stamp stamp = dayu_record_stamp(descriptor, row->path);
    struct trace_file file = *row;
    if (!is_resolved)
        file.path = find_path(row->path, descriptor, &stamp, resolved);
    errno = error;
    return dayu_record_file_add(&file, &stamp, descriptor);
}

struct trace_file *dayu_record_file_add(const struct trace_file *row,
                                        const struct dayu_stamp *stamp, int descriptor)
{
    int error = errno;
    struct trace_file file = {
        .path = row->path,
        .driver = row->driver,
        .device = stamp->device,
        .inode = stamp->inode,
        .birth = stamp->birth,
        .open_size = stamp->size,
        .open_mtime = stamp->mtime,
        .close_size = -1,
        .opened = row->opened,
        .busy = row->busy,
        .task = dayu_record_task(),
        .stack = stacks_take_for_opening(),
        .whole = row->whole,
        .layer = row->layer,
        .ranks = row->ranks,
        .mpi = row->mpi,
        .mode = row->mode | (is_local(stamp, descriptor, row->path) ? TRACE_MODE_LOCAL : 0),
    };
    record_folder_once();
    errno = error;
    return dayu_record_append(TRACE_FILE, &file);
}

void dayu_record_file_close(struct trace_file *stored, int descriptor, const char *path)
{
    if (!stored)
        return;
    int error = errno;
    struct dayu_stamp stamp = dayu_record_stamp(descriptor, path);
    /* By now the path may lead to another file. */
    bool same = !stored->inode || (stamp.inode == stored->inode && stamp.device == stored->device);
    if (same && stamp.size >= 0) {
        stored->device = stamp.device;
        stored->inode = stamp.inode;
        stored->birth = stamp.birth;
        stored->close_mtime = stamp.mtime;
        stored->close_size = stamp.size;
    }
    __atomic_store_n(&stored->closed, dayu_record_now(), __ATOMIC_RELEASE);
    errno = error;
}
