#include "base/abrupt.h"
#include "base/progress.h"
#include "cli/options.h"
#include "cli/output.h"
#include "load/sqlite_memory.h"

#include <locale.h>
#include <malloc.h>

static const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/table.h"
#undef COMMAND
};

static void print_usage(FILE *output)
{
    fputs("Usage: dayu-analyze COMMAND [OPTION...] ARGUMENT...\n\n"
          "Finds wasted I/O in a workflow that was traced with dayu-run or "
          "HDF5_VOL_CONNECTOR=dayu.\n\n"
          "Commands:\n",
          output);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(output, "  %-11s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nStart with `dayu-analyze report`. Each command has --help.\n"
          "Exit status: 0 done, 1 a --fail-on condition matched, 2 error.\n",
          output);
}

static const Command *command_named(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i] = commands[i]->name;
    int place = choose("command", name, names, error);
    return place < 0 ? NULL : commands[place];
}

static Status run_command(char **argv, GError **error)
{
    Invocation invocation = {0};
    const Command *command = command_named(argv[0], error);
    if (!command || !options_parse(command, argv, &invocation, error))
        return STATUS_ERROR;
    abrupt_prepare(STATUS_ERROR);
    Output output;
    if (!output_open(&output, command->flags & WRITES_OWN_FILE ? NULL : invocation.output_path,
                     error))
        return STATUS_ERROR;
    invocation.output = output.stream;
    Status status = command->run(&invocation, error);
    progress_clear();
    return output_close(&output, status != STATUS_ERROR, error) ? status : STATUS_ERROR;
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    sqlite_memory_configure();
    /* Left to itself, glibc raises this limit, and then keeps large arrays that were freed. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    /* Fast bins are joined later, in one sweep that misses the cache at each step of a large heap.
     */
    mallopt(M_MXFAST, 0);
    /* Or the heap would grow and shrink with each trace file. */
    mallopt(M_TOP_PAD, 4 << 20);
    if (argc < 2) {
        print_usage(stderr);
        return STATUS_ERROR;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("dayu-analyze " DAYU_VERSION);
        return STATUS_DONE;
    }
    char **words = argv + 1;
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1])) {
        if (argc == 2) {
            print_usage(stdout);
            return STATUS_DONE;
        }
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    g_autoptr(GError) error = NULL;
    Status status = run_command(words, &error);
    if (error)
        complain("%s", error->message);
    return (int)status;
}
