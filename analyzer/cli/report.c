#include "cli/command.h"
#include "facts/blind/spots.h"
#include "report/json.h"
#include "report/text.h"
#include "viz/html.h"

static char **failing;
static gboolean in_full;

/* Left to the end of the process: freeing a large workflow takes a fifth of the time. */
static Analysis *volatile analysis;

static bool write_text(const Analysis *report, FILE *output, GError **error G_GNUC_UNUSED)
{
    report_write_text(report, in_full, output);
    return true;
}

static bool write_json(const Analysis *report, FILE *output, GError **error G_GNUC_UNUSED)
{
    report_write_json(report, output);
    return true;
}

/* The first is the default. */
#define FORMATS(ROW)                                                                               \
    ROW("text", write_text)                                                                        \
    ROW("json", write_json)                                                                        \
    ROW("html", html_write)

#define NAME(name, writer) name,
#define WRITER(name, writer) writer,
static const char *const formats[] = {FORMATS(NAME) NULL};
static bool (*const writers[])(const Analysis *, FILE *, GError **) = {FORMATS(WRITER)};

static Status run(Invocation *invocation, GError **error)
{
    FailOn fail_on;
    if (!fail_on_parse(failing, &fail_on, error))
        return STATUS_ERROR;
    analysis =
        invocation_analyze(invocation, invocation->arguments, invocation->argument_count, error);
    if (!analysis)
        return STATUS_ERROR;

    if (!writers[choose("--format", invocation->format, formats, NULL)](analysis,
                                                                        invocation->output, error))
        return STATUS_ERROR;

    FOR_EACH (Finding, finding, analysis->findings)
        if (fail_on_finding(&fail_on, finding))
            return STATUS_MATCHED;
    if (fail_on.names[FAIL_ON_ACTION] && analysis->actions->list->len)
        return STATUS_MATCHED;
    if (fail_on.names[FAIL_ON_BLIND] && facts_blind_spots(analysis->facts)->len)
        return STATUS_MATCHED;
    return STATUS_DONE;
}

const Command report_command = {
    .name = "report",
    .usage = "[TRACE...]",
    .summary = "Say where the workflow's I/O is wasted, and what to change",
    .description = "TRACE is a trace folder or file: by default $DAYU_DIR, or ./dayu-trace.\n\n"
                   "Examples:\n"
                   "  dayu-analyze report\n"
                   "  dayu-analyze report --keep 'results/*.nc' --fail-on action\n"
                   "  dayu-analyze report --output report.html",
    .max_arguments = -1,
    .flags = TAKES_TRACE | TAKES_RULES,
    .formats = formats,
    .options =
        (const GOptionEntry[]){
            {"all", 'a', 0, G_OPTION_ARG_NONE, &in_full,
             "Add every finding, and the plan, to the text report", NULL},
            {"fail-on", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &failing,
             "Exit with 1 on any of these; commas combine them", "action|blind|warning|note"},
            {0},
        },
    .run = run,
};
