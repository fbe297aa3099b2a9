#include "record/away.h"

#include "record/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#define ZFS_MAGIC 0x2fc12fc1
#define LIVE_PREFIX "dayu-"

bool away_is_local_type(uint32_t type)
{
    static const uint32_t types[] = {
        EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
        ZFS_MAGIC,        TMPFS_MAGIC,     RAMFS_MAGIC,       OVERLAYFS_SUPER_MAGIC};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (type == types[i])
            return true;
    return false;
}

bool away_is_local(int descriptor)
{
    struct statfs system;
    return fstatfs(descriptor, &system) == 0 && away_is_local_type((uint32_t)system.f_type);
}

static const char *given_folder(void)
{
    const char *folder = getenv("DAYU_SPOOL_DIR");
    return folder && *folder == '/' ? folder : NULL;
}

bool away_is_needed(int descriptor)
{
    return given_folder() || !away_is_local(descriptor);
}

void away_create(const char *home, char live[TRACE_MAX_LIVE_PATH], int (*use)(int descriptor))
{
    const char *folders[] = {given_folder(), "/dev/shm", "/tmp"};
    const char *name = strrchr(home, '/');
    if (folders[0])
        system_make_folders(folders[0]);
    for (size_t i = 0; name && i < sizeof folders / sizeof *folders; i++) {
        if (!folders[i] || snprintf(live, TRACE_MAX_LIVE_PATH, "%s/" LIVE_PREFIX "%s", folders[i],
                                    name + 1) >= TRACE_MAX_LIVE_PATH)
            continue;
        int descriptor = system_open(live, O_RDWR | O_CREAT | O_EXCL);
        if (descriptor < 0)
            continue;
        bool used =
            fchmod(descriptor, 0600) == 0 && away_is_local(descriptor) && use(descriptor) == 0;
        system_close(descriptor);
        if (used)
            return;
        system_unlink(live);
    }
    live[0] = '\0';
}

bool away_find_home(const char *folder, const char *live, char *home)
{
    const char *name = strrchr(live, '/');
    return name && !strncmp(name + 1, LIVE_PREFIX, strlen(LIVE_PREFIX)) &&
           snprintf(home, PATH_MAX, "%s/%s", folder, name + 1 + strlen(LIVE_PREFIX)) < PATH_MAX;
}

static bool copy_file(int from, int to)
{
    static char block[1 << 16];
    long size;
    for (uint64_t done = 0; (size = system_read_at(from, block, sizeof block, done)) > 0;
         done += size)
        if (system_write_at(to, block, (size_t)size, done) < 0)
            return false;
    return size == 0;
}

static int open_live(const char *home, struct trace_spool_header *header)
{
    int descriptor = system_open(home, O_RDONLY);
    if (descriptor < 0)
        return -1;
    bool is_copy = system_read_at(descriptor, header, sizeof *header, 0) == sizeof *header &&
                   header->stale && memchr(header->live, '\0', sizeof header->live);
    system_close(descriptor);
    return is_copy ? system_open(header->live, O_RDONLY | O_NOFOLLOW) : -1;
}

void away_bring_home(const char *home)
{
    static char temporary[PATH_MAX];
    struct trace_spool_header header;
    int from = trace_spool_sibling(home, ".home" TRACE_TEMPORARY_SUFFIX, temporary)
                   ? open_live(home, &header)
                   : -1;
    if (from < 0)
        return;
    int to = system_open(temporary, O_WRONLY | O_CREAT | O_EXCL);
    if (to >= 0) {
        bool copied = copy_file(from, to);
        if (!copied)
            system_discard_signal(errno);
        bool done = system_close(to) == 0 && copied && system_rename(temporary, home) == 0;
        system_unlink(done ? header.live : temporary);
    }
    system_close(from);
}
