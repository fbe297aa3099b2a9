#include "paths.h"

#include "record/record.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool path_of_descriptor(int descriptor, char *path)
{
    /* Built from the end, since snprintf is not for signal handlers. */
    static const char folder[] = "/proc/thread-self/fd/";
    char buffer[sizeof folder + 16];
    char *link = buffer + sizeof buffer;

    *--link = '\0';
    do
        *--link = (char)('0' + descriptor % 10);
    while (descriptor /= 10);
    link -= sizeof folder - 1;
    memcpy(link, folder, sizeof folder - 1);

    ssize_t length = path ? readlink(link, path, PATH_MAX - 1) : -1;
    if (length <= 0 || path[0] != '/')
        return false;
    path[length] = '\0';
    return true;
}

static bool append_name(char *path, const char *name, size_t length)
{
    size_t used = strlen(path);

    if (used + length + 2 > PATH_MAX)
        return false;
    if (used > 0 && path[used - 1] != '/')
        path[used++] = '/';
    memcpy(path + used, name, length);
    path[used + length] = '\0';
    return true;
}

bool path_of_entry(int at, const char *name, char *path)
{
    size_t end = strlen(name);
    while (end > 0 && name[end - 1] == '/')
        end--;
    size_t last = end;
    while (last > 0 && name[last - 1] != '/')
        last--;

    SCOPED_PATH folder = dayu_record_borrow_path();
    if (!folder)
        return false;
    folder[0] = '\0';
    if (name[0] != '/' && at != AT_FDCWD && !path_of_descriptor(at, folder))
        return false;
    if (!append_name(folder, name, last) || !dayu_record_resolve(folder[0] ? folder : ".", path))
        return false;
    return append_name(path, name + last, end - last);
}

uint64_t path_hash(const char *path)
{
    uint64_t hash = 0;
    for (; *path; path++)
        hash = (hash ^ (unsigned char)*path) * 0x100000001b3;
    return hash;
}
