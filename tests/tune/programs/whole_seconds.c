/* Preloaded, so that files have times in whole seconds, as on Lustre. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sys/stat.h>

int fstat(int descriptor, struct stat *status)
{
    int result = fstatat(descriptor, "", status, AT_EMPTY_PATH);
    status->st_mtim.tv_nsec = status->st_ctim.tv_nsec = 0;
    return result;
}
