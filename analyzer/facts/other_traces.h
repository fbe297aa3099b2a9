/* The default trace folder is made wherever a step starts, so a `cd` between steps splits a run. */
#ifndef DAYU_FACTS_OTHER_TRACES_H
#define DAYU_FACTS_OTHER_TRACES_H

#include "facts/facts.h"

/* The default trace folders nearby whose steps took a file from this run's, or gave it one. */
const GPtrArray *facts_other_traces(const Facts *facts);

/* The one of them that shares this file; NULL if none does. */
const char *facts_other_trace_of(const Facts *facts, const File *file);

#endif
