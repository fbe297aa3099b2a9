#include "tuning.h"

#include "connector.h"
#include "record/record.h"

#include <stdio.h>
#include <stdlib.h>

static void check_size(const char *source, const char *text)
{
    size_t bytes;
    const char *problem = text && *text ? dayu_record_read_size(text, &bytes) : NULL;
    if (problem)
        fail(STATUS_USAGE, "%s%s %s", source, text, problem);
}

void tuning_set_options(const struct request *request)
{
    check_size("--tune-memory ", request->tune_memory);
    if (request->tune_memory)
        connector_set_option("DAYU_TUNE_MEMORY", "tune_memory", request->tune_memory);
    else if (request->tune)
        check_size("DAYU_TUNE_MEMORY=", getenv("DAYU_TUNE_MEMORY"));

    if (request->tune)
        connector_set_option("DAYU_TUNE", "tune", "1");
    else if (request->tune_memory && !dayu_record_start(TRACE_LAYER_PLAIN)->tune)
        fputs("dayu-run: --tune-memory does nothing without --tune\n", stderr);
}
