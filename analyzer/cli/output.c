#include "cli/output.h"

#include "base/abrupt.h"
#include "trace/rows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(const Output *output, GError **error)
{
    g_set_error(error, DAYU_ERROR, 0, "cannot write %s: %s",
                output->path ? output->path : "the output", g_strerror(errno));
    return false;
}

static bool holds_data(const char *path)
{
    char start[16] = "";
    FILE *file = fopen(path, "rb");
    if (file) {
        start[fread(start, 1, sizeof start - 1, file)] = '\0';
        fclose(file);
    }
    return g_str_has_prefix(start, "SQLite format 3") || g_str_has_prefix(start, "\x89HDF") ||
           g_str_has_suffix(path, TRACE_SPOOL_SUFFIX);
}

bool output_open(Output *output, const char *path, GError **error)
{
    *output = (Output){.path = path, .stream = stdout};
    if (!path)
        return true;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && (!S_ISREG(status.st_mode) || g_str_has_prefix(path, "/dev/std") ||
                   g_str_has_prefix(path, "/dev/fd/"))) {
        output->stream = fopen(path, "ab");
        return output->stream || fail(output, error);
    }
    if (exists && holds_data(path)) {
        g_set_error(error, DAYU_ERROR, 0,
                    "--output %s would replace a trace or a data file. Give another name", path);
        return false;
    }

    g_autofree char *resolved = realpath(path, NULL);
    g_autofree char *target = g_strdup(resolved ? resolved : path);
    g_autofree char *temporary = g_strconcat(target, ".XXXXXX.tmp", NULL);
    int descriptor = abrupt_create(temporary, exists ? (int)(status.st_mode & 0777) : 0666);
    if (descriptor < 0)
        return fail(output, error);
    output->stream = fdopen(descriptor, "wb");
    output->target = g_steal_pointer(&target);
    output->temporary = g_steal_pointer(&temporary);
    return true;
}

bool output_close(Output *output, bool keep, GError **error)
{
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (output->path)
        written = fclose(output->stream) == 0 && written;
    if (keep && written && output->temporary)
        written = rename(output->temporary, output->target) == 0;
    if (keep && !written)
        fail(output, error);
    if (output->temporary && !(keep && written))
        unlink(output->temporary);
    abrupt_forget(output->temporary);
    g_free(output->target);
    g_free(output->temporary);
    return keep && written;
}
