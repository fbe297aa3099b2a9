/* From the names in a mapping to the dataset that they meant. */
#ifndef DAYU_INGEST_VIRTUAL_SOURCES_H
#define DAYU_INGEST_VIRTUAL_SOURCES_H

#include "model/workflow.h"

/* The traced file and dataset that had the names at `time`; either may be NULL. */
Dataset *source_find(const Workflow *workflow, const Dataset *view, const Mapping *mapping,
                     const Process *process, Time time, File **file);

/* Stands in for a source that no traced step described, in `file` unless that is NULL. */
Dataset *source_invent(Workflow *workflow, const Dataset *view, const Mapping *mapping, File *file,
                       Time time);

/* Gives an invented source its token, where its file's requests leave no doubt. */
void sources_adopt_tokens(Workflow *workflow, const GPtrArray *invented);

#endif
