#include "request.h"

#include "trace/nearest.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: dayu-run [OPTION]... [--] COMMAND [ARGUMENT]...\n"
    "   or: eval \"$(dayu-run --env [OPTION]...)\"\n"
    "\n"
    "Runs COMMAND as one task, tracing its HDF5, netCDF-4, Zarr and plain-file I/O and that of\n"
    "every process below it. `dayu-analyze report DIR` then says where I/O is wasted.\n"
    "\n"
    "  --dir DIR     the trace folder (default: $DAYU_DIR, else ./dayu-trace)\n"
    "  --task NAME   the task's name (default: $DAYU_TASK, else the job's or the script's)\n"
    "  --run LABEL   a label for this run, where several runs share a trace folder\n"
    "  --content     fingerprint the values moved, which proves copies after the files are gone\n"
    "  --tune        make repeated reading of HDF5 and netCDF-4 files faster, with the same "
    "results\n"
    "  --tune-memory SIZE  the most that --tune may hold in one process (default: 512MiB)\n"
    "  --no-sites    record no call sites, so that findings name no lines of source\n"
    "  --no-posix    trace HDF5 only, and preload nothing\n"
    "  --env         run nothing, and print the variables as `export` lines\n"
    "  -h, --help    show this\n"
    "  --version     show the version\n"
    "\n"
    "COMMAND takes the place of dayu-run, so it gets its signals and gives its exit status.\n"
    "Otherwise the status is 2 for wrong usage, 125 for a broken installation, 126 if COMMAND\n"
    "cannot be run and 127 if it is not found.\n";

void fail(int status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("dayu-run: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    exit(status);
}

static _Noreturn void reject(const char *word)
{
    static const char *const flags[] = {"--dir", "--task",    "--tune",     "--tune-memory",
                                        "--run", "--content", "--no-sites", "--no-posix",
                                        "--env", "--help",    "--version",  NULL};
    char flag[64];

    snprintf(flag, sizeof flag, "%.*s", (int)strcspn(word, "="), word);
    const char *nearest = trace_nearest(flag, flags);
    if (nearest && strcmp(nearest, flag) == 0)
        fail(STATUS_USAGE, "%s takes no value", flag);
    if (nearest)
        fail(STATUS_USAGE, "unknown option %s; did you mean %s?", flag, nearest);
    fail(STATUS_USAGE, "unknown option %s; see dayu-run --help", flag);
}

/* Takes "--flag VALUE" or "--flag=VALUE" at *cursor, and leaves the cursor at the value. */
static bool take_value(char ***cursor, const char *flag, const char **value)
{
    const char *word = **cursor;
    size_t length = strlen(flag);

    if (strncmp(word, flag, length) != 0 || (word[length] != '\0' && word[length] != '='))
        return false;
    *value = word[length] == '=' ? word + length + 1 : *++*cursor;
    if (!*value || !**value || (!word[length] && strncmp(*value, "--", 2) == 0))
        fail(STATUS_USAGE, "%s needs a value", flag);
    return true;
}

static void take_option(struct request *request, char ***cursor)
{
    const char *word = **cursor;

    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        fputs(help, stdout);
        exit(EXIT_SUCCESS);
    } else if (strcmp(word, "--version") == 0) {
        puts("dayu-run " DAYU_VERSION);
        exit(EXIT_SUCCESS);
    } else if (strcmp(word, "--content") == 0) {
        request->content = true;
    } else if (strcmp(word, "--tune") == 0) {
        request->tune = true;
    } else if (strcmp(word, "--no-sites") == 0) {
        request->no_sites = true;
    } else if (strcmp(word, "--no-posix") == 0) {
        request->no_posix = true;
    } else if (strcmp(word, "--env") == 0) {
        request->print = true;
    } else if (!take_value(cursor, "--dir", &request->directory) &&
               !take_value(cursor, "--task", &request->task) &&
               !take_value(cursor, "--tune-memory", &request->tune_memory) &&
               !take_value(cursor, "--run", &request->run)) {
        reject(word);
    }
}

struct request request_parse(int argc, char **argv)
{
    struct request request = {0};
    char **cursor = argv + (argc > 0);

    for (; *cursor && **cursor == '-' && strcmp(*cursor, "--") != 0; cursor++)
        take_option(&request, &cursor);
    if (*cursor && strcmp(*cursor, "--") == 0)
        cursor++;
    request.command = cursor;

    if (request.print && *cursor)
        fail(STATUS_USAGE, "--env runs nothing; leave out either it or %s", *cursor);
    if (!request.print && !*cursor)
        fail(STATUS_USAGE, "no command to run; try dayu-run -- python script.py, or --help");
    return request;
}
