#include "pipeline/analysis.h"

#include "base/progress.h"
#include "facts/keep.h"
#include "model/wording.h"
#include "rules/rule.h"

/* Every call of such a trace takes about half a GiB. */
enum { DEFAULT_DETAIL = 128 << 20 };

static GPtrArray *gather_warnings(const Facts *facts)
{
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (char, warning, facts->workflow->warnings)
        g_ptr_array_add(warnings, g_strdup(warning));
    FOR_EACH (char, pattern, facts_kept(facts)->unmatched)
        g_ptr_array_add(warnings,
                        g_strdup_printf("--keep %s matches nothing in the trace", pattern));
    FOR_EACH (Version, version, facts->lineage->versions) {
        if (!version->crowded)
            continue;
        g_ptr_array_add(warnings, g_strdup_printf("so many tasks raced for %s that not all who may "
                                                  "have read each other's values are listed",
                                                  say_dataset(facts->workflow, version->dataset)));
        break;
    }
    return warnings;
}

Analysis *analysis_run(char *const *traces, int count, const IngestOptions *options,
                       const Settings *settings, GError **error)
{
    int64_t detail = options->detail ? options->detail : DEFAULT_DETAIL;
    Recordings *recordings = load_recordings(traces, count, detail, error);
    Workflow *workflow = recordings ? ingest(recordings, options, error) : NULL;
    if (!workflow)
        return NULL;
    Analysis *analysis = g_new(Analysis, 1);
    analysis->workflow = workflow;
    analysis->lineage = lineage_find(workflow);
    analysis->facts = facts_new(analysis->lineage, settings);
    analysis->findings = rules_run(analysis->facts);
    analysis->actions = actions_choose(analysis->facts, analysis->findings);
    analysis->warnings = gather_warnings(analysis->facts);
    progress_clear();
    return analysis;
}

void analysis_free(Analysis *analysis)
{
    g_ptr_array_unref(analysis->warnings);
    actions_free(analysis->actions);
    g_ptr_array_unref(analysis->findings);
    facts_free(analysis->facts);
    lineage_free(analysis->lineage);
    workflow_free(analysis->workflow);
    g_free(analysis);
}
