#include "actions/places.h"

#include "actions/spelling.h"
#include "base/names.h"

#include <string.h>

const char *step_command(const Step *step)
{
    return step->command ? step->command : "";
}

Library library_at(const Site *site, const Step *step)
{
    if (site)
        return site->library;
    const Opening *last = step->openings ? step->openings->pdata[step->openings->len - 1] : NULL;
    if (last && last->site && library_is_tool(last->site->library))
        return last->site->library;
    return g_regex_match_simple("^(\\S*/)?cdo ", step_command(step), G_REGEX_RAW, 0) ? LIBRARY_CDO
                                                                                     : LIBRARY_NONE;
}

const char *path_for_shell(const Step *step, const char *path)
{
    const char *folder = ((const Process *)step->processes->pdata[0])->directory;
    size_t length = folder ? strlen(folder) : 0;
    bool is_below = length && strncmp(path, folder, length) == 0 && path[length] == '/';
    return is_below && path[length + 1] != '-' ? path + length + 1 : path;
}
