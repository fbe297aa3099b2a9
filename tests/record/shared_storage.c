/* Preloaded, it makes all below the folder SHARED look like NFS. With REFUSE_MAPPINGS, the kernel
 * also refuses every shared mapping, on any file system. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/magic.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

int fstatfs(int number, struct statfs *system)
{
    char link[32], path[PATH_MAX] = "";
    const char *shared = getenv("SHARED");
    snprintf(link, sizeof link, "/proc/self/fd/%d", number);
    int result = (int)syscall(SYS_fstatfs, number, system);
    if (result == 0 && shared && readlink(link, path, sizeof path - 1) > 0 &&
        !strncmp(path, shared, strlen(shared)))
        system->f_type = NFS_SUPER_MAGIC;
    return result;
}

__attribute__((constructor)) static void refuse_mappings(void)
{
    enum { LOW_HALF = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 4 : 0 };
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[3]) + LOW_HALF),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, MAP_SHARED, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENODEV),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    if (getenv("REFUSE_MAPPINGS") && (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
                                      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0))
        abort();
}
