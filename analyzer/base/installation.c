#include "base/installation.h"

char *installed_path(const char *part)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *programs = g_path_get_dirname(program ? program : ".");
    g_autofree char *prefix = g_path_get_dirname(programs);
    return g_build_filename(prefix, part, NULL);
}

char *carried_path(const char *part)
{
    g_autofree char *runtime = installed_path("lib/dayu/runtime");
    g_autofree char *path = g_build_filename(runtime, part, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}
