/* The analyzer's stages in order, and what each of them returned. */
#ifndef DAYU_PIPELINE_ANALYSIS_H
#define DAYU_PIPELINE_ANALYSIS_H

#include "actions/action.h"
#include "ingest/ingest.h"

typedef struct {
    Workflow *workflow;
    Lineage *lineage;
    Facts *facts;
    GPtrArray *findings; /* warnings first, then by seconds and bytes */
    Actions *actions;
    GPtrArray *warnings; /* strings: what the user should hear first */
} Analysis;

/* Fails if there is nothing to read. The settings must outlive the result. */
Analysis *analysis_run(char *const *traces, int count, const IngestOptions *options,
                       const Settings *settings, GError **error);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

#endif
