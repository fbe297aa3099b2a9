#include "cli/command.h"
#include "report/requests.h"

static gboolean logical;

static const GOptionEntry options[] = {
    {"logical", 0, 0, G_OPTION_ARG_NONE, &logical,
     "List what HDF5 handed to MPI-IO, not the system calls that it became", NULL},
    {0}};

static Status run(Invocation *invocation, GError **error)
{
    g_autoptr(Analysis) analysis =
        invocation_analyze(invocation, invocation->arguments, invocation->argument_count, error);
    if (!analysis)
        return STATUS_ERROR;
    RowFormat format = g_str_equal(invocation->format, "csv") ? ROWS_CSV : ROWS_JSONL;
    requests_write(analysis->workflow, format, logical, invocation->output);
    return STATUS_DONE;
}

const Command io_command = {
    .name = "io",
    .usage = "[TRACE...]",
    .summary = "List every low-level request, with its offset and its dataset",
    .description =
        "Columns: task, file, dataset, op, kind, offset, size, time, duration, process,\n"
        "rank, basis, level. Times are in seconds; what is unknown is empty or null.\n\n"
        "Example:\n  dayu-analyze io dayu-trace --output requests.csv",
    .max_arguments = -1,
    .flags = TAKES_TRACE,
    .formats = (const char *const[]){"csv", "jsonl", NULL},
    .options = options,
    .run = run,
};
