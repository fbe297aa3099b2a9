#include "report/timeline.h"
#include "cli/command.h"

static int max_spans = 100000;

static const GOptionEntry options[] = {
    {"max-spans", 0, 0, G_OPTION_ARG_INT, &max_spans,
     "Join operations until there are at most so many spans (100000)", "N"},
    {0}};

static Status run(Invocation *invocation, GError **error)
{
    if (max_spans < 1) {
        g_set_error_literal(error, DAYU_ERROR, 0, "--max-spans must be at least 1");
        return STATUS_ERROR;
    }
    g_autoptr(Analysis) analysis =
        invocation_analyze(invocation, invocation->arguments, invocation->argument_count, error);
    if (!analysis)
        return STATUS_ERROR;
    timeline_write(analysis->lineage, (guint)max_spans, invocation->output);
    return STATUS_DONE;
}

const Command timeline_command = {
    .name = "timeline",
    .usage = "[TRACE...]",
    .summary = "Export the tasks and their I/O as a timeline for Perfetto",
    .description = "Writes Trace Event JSON: a track for each task, and an arrow from each writer\n"
                   "to its readers.\n\n"
                   "Example:\n  dayu-analyze timeline dayu-trace --output timeline.json",
    .max_arguments = -1,
    .flags = TAKES_TRACE,
    .formats = (const char *const[]){"json", NULL},
    .options = options,
    .run = run,
};
