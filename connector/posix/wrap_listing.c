/* tar fails if what it packs changes meanwhile, and the trace grows as tar works. And git clones
 * only into an empty folder. So such programs do not find the trace folder in a listing. */
#include "filter.h"
#include "next.h"
#include "paths.h"
#include "tracer.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

static bool is_archiver(void)
{
    static const char *const archivers[] = {"tar", "gtar", "bsdtar", "zip", "git"};
    for (size_t i = 0; i < sizeof archivers / sizeof *archivers; i++)
        if (strcmp(program_invocation_short_name, archivers[i]) == 0)
            return true;
    return false;
}

static bool is_hidden(DIR *folder, const struct dirent *entry)
{
    bool may_be_folder = entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN;
    if (!may_be_folder || !is_archiver() || !tracer_enter())
        return false;
    SCOPED_PATH path = dayu_record_borrow_path();
    bool hidden = path_of_entry(dirfd(folder), entry->d_name, path) && filter_is_trace_folder(path);
    tracer_leave();
    return hidden;
}

DAYU_EXPORT struct dirent *readdir(DIR *folder)
{
    struct dirent *entry = NEXT(readdir)(folder);
    return entry && is_hidden(folder, entry) ? readdir(folder) : entry;
}

struct dirent64 *readdir64(DIR *) SAME_AS(readdir);
