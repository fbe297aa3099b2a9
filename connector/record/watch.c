#include "record/watch.h"

#include "trace/hot.h"

#include <string.h>

static _Thread_local struct dayu_watch *current;

HOT_CODE struct dayu_watch *dayu_record_watch(void)
{
    return current;
}

HOT_CODE void dayu_record_set_watch(struct dayu_watch *watch)
{
    current = watch;
}

bool dayu_record_watch_claims(const char *path)
{
    if (!current || !path)
        return false;
    const char *name = basename(current->path), *colon = strchr(name, ':');
    if (strcmp(basename(path), name) != 0 && (!colon || strcmp(path, colon + 1) != 0))
        return false;
    current->found = true;
    return true;
}
