/* What commands share once their options are parsed. */
#include "base/progress.h"
#include "cli/command.h"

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

Analysis *invocation_analyze(const Invocation *invocation, char *const *traces, int count,
                             GError **error)
{
    Analysis *analysis =
        analysis_run(traces, count, &invocation->ingest, &invocation->settings, error);
    if (!analysis)
        return NULL;
    const Workflow *workflow = analysis->workflow;
    FOR_EACH_VALUE (Skipped, skipped, workflow->skipped) {
        if (skipped_index == MOST_SKIPPED_LISTED) {
            complain("skipped %u more, which the JSON report lists",
                     workflow->skipped->len - skipped_index);
            break;
        }
        complain("skipped %s: %s", skipped->path, skipped->cause);
    }
    FOR_EACH (char, warning, analysis->warnings)
        complain("%s", warning);
    return analysis;
}

int failing_severity(const char *word, GError **error)
{
    static const char *const severities[] = {
        [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", NULL};
    return word ? choose("--fail-on", word, severities, error) : SEVERITY_WARNING + 1;
}
