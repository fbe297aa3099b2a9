#include "cli/command.h"
#include "report/json.h"
#include "report/text.h"
#include "viz/html.h"

static char *fail_on;
static gboolean in_full;

/* Left to the end of the process: freeing a large workflow takes a fifth of the time. */
static Workflow *volatile workflow;
static Analysis *volatile analysis;

static Status run(Invocation *invocation, GError **error)
{
    int failing = failing_severity(fail_on, error);
    if (failing < 0)
        return STATUS_ERROR;
    workflow =
        invocation_load(invocation, invocation->arguments, invocation->argument_count, error);
    if (!workflow)
        return STATUS_ERROR;
    analysis = invocation_analyze(invocation, workflow);

    if (g_str_equal(invocation->format, "json"))
        report_write_json(analysis, invocation->output);
    else if (g_str_equal(invocation->format, "text"))
        report_write_text(analysis, in_full, invocation->output);
    else if (!html_write(analysis, invocation->output, error))
        return STATUS_ERROR;

    FOR_EACH (Finding, finding, analysis->findings)
        if ((int)finding->severity >= failing)
            return STATUS_MATCHED;
    return STATUS_DONE;
}

const Command report_command = {
    .name = "report",
    .usage = "TRACE...",
    .summary = "Say where the workflow's I/O is wasted, and what to change",
    .description = "TRACE is a trace folder or file.\n\n"
                   "Examples:\n"
                   "  dayu-analyze report dayu-trace\n"
                   "  dayu-analyze report dayu-trace --keep 'results/*.nc' --fail-on warning\n"
                   "  dayu-analyze report dayu-trace --output report.html",
    .min_arguments = 1,
    .max_arguments = -1,
    .flags = TAKES_TRACE | TAKES_RULES,
    .formats = (const char *const[]){"text", "json", "html", NULL},
    .options =
        (const GOptionEntry[]){
            {"all", 'a', 0, G_OPTION_ARG_NONE, &in_full,
             "Give every finding in full, in the text report", NULL},
            {"fail-on", 0, 0, G_OPTION_ARG_FILENAME, &fail_on,
             "Exit with 1 if a finding is this severe or worse", "warning|note"},
            {0},
        },
    .run = run,
};
