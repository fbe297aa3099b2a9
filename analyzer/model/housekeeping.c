#include "model/housekeeping.h"

#include <string.h>

#define CACHE_FOLDERS "/(\\.cache|__pycache__|\\.config|\\.local/(share|state)|\\.ipython|\\.nv)/"
#define LOGS "(^|[._-])(log|(std)?(out|err)|[oe][0-9]+)$|^log[._-]"
#define TEMPORARY_FILES "^pytables-.*\\.tmp$"

/* `*compiled` is NULL at first. */
static bool matches(GRegex **compiled, const char *pattern, const char *text)
{
    if (g_once_init_enter(compiled))
        g_once_init_leave(compiled, g_regex_new(pattern, G_REGEX_RAW, 0, NULL));
    return g_regex_match(*compiled, text, 0, NULL);
}

/* A workflow may well run inside a cache folder. */
static const char *past_shared_folders(const char *path, const char *folder)
{
    const char *rest = path;
    for (size_t i = 0; folder && path[i]; i++) {
        if (path[i] == '/' && (folder[i] == '/' || !folder[i]))
            rest = path + i;
        if (path[i] != folder[i])
            break;
    }
    return rest;
}

/* Jupyter tells a kernel its ports through a file, which may be any temporary one. */
static bool connects_a_kernel(const File *file)
{
    if (!g_str_has_suffix(file->path, ".json"))
        return false;
    FOR_EACH (Opening, opening, file->openings) {
        const char *command = opening->process->command;
        const char *flag = command ? strstr(command, "ipykernel_launcher -f ") : NULL;
        if (flag && strstr(flag, file->path))
            return true;
    }
    return false;
}

bool file_is_cache(const File *file)
{
    static GRegex *folders;
    const Opening *first = file->openings ? file->openings->pdata[0] : NULL;
    return first && !file->format->has_datasets && !file->whole &&
           (matches(&folders, CACHE_FOLDERS,
                    past_shared_folders(file->path, first->process->directory)) ||
            connects_a_kernel(file));
}

bool file_is_housekeeping(const File *file)
{
    static GRegex *logs, *temporary;
    const char *name = last_component(file->path);
    if (file->format->has_datasets)
        return matches(&temporary, TEMPORARY_FILES, name);
    return file_is_cache(file) || matches(&logs, LOGS, name) ||
           (file->creator && file->creator->builds);
}

bool dataset_is_table_index(const Dataset *dataset)
{
    return dataset->name && strstr(dataset->name, "/_i_");
}

bool dataset_is_housekeeping(const Dataset *dataset)
{
    return dataset_is_table_index(dataset) || file_is_housekeeping(dataset->file) ||
           (dataset->name && dataset->variable &&
            g_str_has_prefix(dataset->name, "/specifications/"));
}
