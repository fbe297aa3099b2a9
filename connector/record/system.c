#include "record/system.h"
#include "trace/hot.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

int system_open(const char *path, int flags)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY, 0666);
}

int system_close(int descriptor)
{
    return (int)syscall(SYS_close, descriptor);
}

int system_rename(const char *from, const char *to)
{
#ifdef SYS_renameat
    return (int)syscall(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to);
#else
    return (int)syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
#endif
}

int system_unlink(const char *path)
{
    return (int)syscall(SYS_unlinkat, AT_FDCWD, path, 0);
}

long system_read_at(int descriptor, void *bytes, size_t size, uint64_t offset)
{
    return syscall(SYS_pread64, descriptor, bytes, size, offset);
}

int system_write_at(int descriptor, const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        long part = syscall(SYS_pwrite64, descriptor, (const char *)bytes + done, size - done,
                            offset + done);
        if (part == 0)
            errno = ENOSPC;
        if (part <= 0)
            return -1;
        done += (size_t)part;
    }
    return 0;
}

/* Keeps `git add -A` from staging the folder. */
static void hide_from_git(const char *folder)
{
    int at = system_open(folder, O_PATH | O_DIRECTORY);
    int file = (int)syscall(SYS_openat, at, ".gitignore", O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    system_discard_signal(system_write_at(file, "*\n", 2, 0) < 0 ? errno : 0);
    system_close(file);
    system_close(at);
}

int system_make_folders(const char *path)
{
    static char prefix[PATH_MAX];
    size_t length = strnlen(path, sizeof prefix - 1);
    int first_error = 0;
    bool made = syscall(SYS_mkdirat, AT_FDCWD, path, 0777) == 0;
    bool is_there = made || errno == EEXIST;
    /* Some file systems refuse to make a folder that exists with another error than EEXIST. */
    for (size_t end = 1; !is_there && end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        memcpy(prefix, path, end);
        prefix[end] = '\0';
        made = syscall(SYS_mkdirat, AT_FDCWD, prefix, 0777) == 0;
        if (made || errno == EEXIST)
            first_error = 0;
        else if (!first_error)
            first_error = errno;
    }
    if (made)
        hide_from_git(path);
    errno = first_error;
    return first_error ? -1 : 0;
}

void *system_map(void *address, size_t size, int descriptor, uint64_t offset)
{
    long flags = descriptor < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    long result = syscall(SYS_mmap, address, size, (long)(PROT_READ | PROT_WRITE),
                          flags | (address ? MAP_FIXED : 0), (long)descriptor, offset);
    return result == -1 ? NULL : (void *)result;
}

size_t system_read_text(const char *path, char *text, size_t capacity)
{
    size_t length = 0;
    int descriptor = system_open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor >= 0) {
        /* Long files of /proc come a page at a time. */
        long part;
        while ((part = syscall(SYS_read, descriptor, text + length, capacity - 1 - length)) > 0)
            length += (size_t)part;
        system_close(descriptor);
    }
    text[length] = '\0';
    return length;
}

void system_discard_signal(int error)
{
    if (error != EFBIG && error != EPIPE)
        return;
    sigset_t raised;
    sigemptyset(&raised);
    sigaddset(&raised, error == EFBIG ? SIGXFSZ : SIGPIPE);
    syscall(SYS_rt_sigtimedwait, &raised, NULL, &(struct timespec){0}, (size_t)(NSIG / CHAR_BIT));
    errno = error;
}

HOT_CODE int64_t system_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

uint64_t system_random(void)
{
    int64_t seeds[] = {0, system_clock(CLOCK_REALTIME), system_clock(CLOCK_MONOTONIC), getpid()};
    /* Where this fails, the clocks and the process id have to do. */
    syscall(SYS_getrandom, seeds, sizeof *seeds, GRND_NONBLOCK);
    return system_hash(SYSTEM_HASH_SEED, seeds, sizeof seeds);
}

/* FNV-1a. */
uint64_t system_hash(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return hash;
}

void system_lock(struct system_guard *guard)
{
    sigset_t all;
    guard->error = errno;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &guard->signals);
    pthread_mutex_lock(&lock);
}

void system_unlock(const struct system_guard *guard)
{
    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_SETMASK, &guard->signals, NULL);
    errno = guard->error;
}

void system_reset_lock_after_fork(void)
{
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}
