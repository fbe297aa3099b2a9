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

void suggest_quoting_keep(GError **error)
{
    g_prefix_error(error, "--keep takes one pattern, so quote it, as in --keep 'results/*'. ");
}

Analysis *invocation_analyze(const Invocation *invocation, char *const *traces, int count,
                             GError **error)
{
    Analysis *analysis =
        analysis_run(traces, count, &invocation->ingest, &invocation->settings, error);
    if (!analysis && invocation->settings.keep && count > 1)
        suggest_quoting_keep(error);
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

bool fail_on_parse(char **values, FailOn *fail_on, GError **error)
{
    static const char *const words[] = {[FAIL_ON_NOTE] = "note",
                                        [FAIL_ON_WARNING] = "warning",
                                        [FAIL_ON_ACTION] = "action",
                                        [FAIL_ON_BLIND] = "blind",
                                        [FAIL_ON_KINDS] = NULL};
    *fail_on = (FailOn){0};
    for (; values && *values; values++) {
        g_auto(GStrv) given = g_strsplit(**values ? *values : ",", ",", -1);
        for (char **word = given; *word; word++) {
            if (word > given && !*g_strstrip(*word))
                continue;
            int kind = choose("--fail-on", *word, words, error);
            if (kind < 0)
                return false;
            fail_on->names[kind] = true;
        }
    }
    return true;
}

bool fail_on_finding(const FailOn *fail_on, const Finding *finding)
{
    return fail_on->names[FAIL_ON_NOTE] ||
           (fail_on->names[FAIL_ON_WARNING] && finding->severity == SEVERITY_WARNING);
}
