/* What commands share once their options are parsed. */
#include "cli/command.h"
#include "model/progress.h"

enum { MOST_SKIPPED_LISTED = 50 };

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = text_printable(raw);
    progress_clear();
    fprintf(stderr, "dayu-analyze: %s\n", text);
}

static void print_warnings(const Workflow *workflow, guint first)
{
    FOR_EACH (char, warning, workflow->warnings)
        if (warning_index >= first)
            complain("%s", warning);
}

Workflow *invocation_load(const Invocation *invocation, char *const *traces, int count,
                          GError **error)
{
    Workflow *workflow = flow_build(traces, count, &invocation->flow, error);
    progress_clear();
    if (!workflow)
        return NULL;
    FOR_EACH_VALUE (Skipped, skipped, workflow->skipped) {
        if (skipped_index == MOST_SKIPPED_LISTED) {
            complain("skipped %u more, which the JSON report lists",
                     workflow->skipped->len - skipped_index);
            break;
        }
        complain("skipped %s: %s", skipped->path, skipped->cause);
    }
    print_warnings(workflow, 0);
    return workflow;
}

Analysis *invocation_analyze(const Invocation *invocation, Workflow *workflow)
{
    guint printed = workflow->warnings->len;
    Analysis *analysis = analysis_run(workflow, &invocation->settings);
    print_warnings(workflow, printed);
    return analysis;
}

int failing_severity(const char *word, GError **error)
{
    static const char *const severities[] = {
        [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", NULL};
    return word ? choose("--fail-on", word, severities, error) : SEVERITY_WARNING + 1;
}
