/* What explains the time of openings and accesses: lookups, flushes, conversions, caches and
 * tuning. */
#include "ingest/passes.h"

#include <stdio.h>
#include <string.h>

/* An object with fewer attributes than this is never slow for their number. */
#define MANY_ATTRIBUTES 256

static void count_call(Tally *tally, Time busy)
{
    tally->count++;
    tally->busy += busy;
}

static const char *name_of_type(Workflow *workflow, int32_t code)
{
    char kind = (char)(code & (TRACE_TYPE_BIG_ENDIAN - 1)), name[16] = "a record";
    if (g_ascii_isalpha(kind))
        snprintf(name, sizeof name, "%s%c%d", code & TRACE_TYPE_BIG_ENDIAN ? ">" : "", kind,
                 code >> TRACE_TYPE_KIND_BITS);
    return workflow_intern(workflow, name);
}

static void take_dataset(Workflow *workflow, const Recording *recording,
                         const struct trace_dataset *row)
{
    Opening *opening = recording_opening(recording, row->file);
    Dataset *dataset = recording_dataset(recording, row->id);
    const Step *step = recording_step(recording, row->task);
    Access *access = dataset && step ? workflow_find_access(workflow, step, dataset) : NULL;
    if (!opening || !access)
        return;
    count_call(&opening->datasets, row->busy);
    if (row->cache_slots > 0)
        access->cache_slots = row->cache_slots;
    if (row->memory_type > 0)
        access->memory_type = name_of_type(workflow, row->memory_type);
    if (row->deflate_level > 0)
        dataset->deflate_level = row->deflate_level;
}

static void take_tuned_dataset(const Workflow *workflow, const Recording *recording,
                               const Opening *opening, const struct trace_event *row)
{
    const Step *step = recording_step(recording, row->task);
    const Dataset *dataset = workflow_dataset_named(workflow, opening->file, row->path,
                                                    recording_time(recording, row->time));
    Access *access = dataset && step ? workflow_find_access(workflow, step, dataset) : NULL;
    if (!access)
        return;
    if (row->kind == TRACE_EVENT_TUNED_CACHE)
        access->tuned_cache = MAX(access->tuned_cache, row->number);
    else if (row->kind == TRACE_EVENT_TUNING_SHORT)
        access->refused_cache = MAX(access->refused_cache, row->number);
    else
        access->tuned_conversion = true;
}

static void take_event(const Workflow *workflow, const Recording *recording,
                       const struct trace_event *row)
{
    Opening *opening = recording_opening(recording, row->file);
    if (row->kind == TRACE_EVENT_TUNING) {
        recording->process->tune_memory = row->number;
    } else if (opening && row->kind == TRACE_EVENT_TUNED_OPENING) {
        opening->revived = true;
    } else if (opening && row->path &&
               (row->kind == TRACE_EVENT_TUNED_CACHE || row->kind == TRACE_EVENT_TUNING_SHORT ||
                row->kind == TRACE_EVENT_TUNED_CONVERSION)) {
        take_tuned_dataset(workflow, recording, opening, row);
    } else if (opening && row->kind == TRACE_EVENT_FLUSH) {
        count_call(&opening->flushes, row->busy);
        opening->flushed_at = recording_site(recording, row->stack, opening->site);
    } else if (opening && row->kind == TRACE_EVENT_LINK) {
        count_call(&opening->lookups, row->busy);
    }
}

static int compare_attributes(const void *first, const void *second)
{
    const struct trace_attribute *a = *(void *const *)first, *b = *(void *const *)second;
    if (a->file != b->file)
        return COMPARE(a->file, b->file);
    return a->token != b->token ? COMPARE(a->token, b->token) : strcmp(a->name, b->name);
}

static void count_attributes(const Recording *recording)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    FOR_EACH_VALUE (struct trace_attribute, row, recording->attributes) {
        const Opening *opening = recording_opening(recording, row->file);
        if (opening && opening->old_format &&
            opening->attributes[TRACE_READ].count + opening->attributes[TRACE_WRITE].count >=
                MANY_ATTRIBUTES)
            g_ptr_array_add(rows, row);
    }
    g_ptr_array_sort(rows, compare_attributes);

    const struct trace_attribute *last = NULL;
    int32_t names = 0;
    FOR_EACH (const struct trace_attribute, row, rows) {
        bool same_object = last && last->file == row->file && last->token == row->token;
        names = same_object ? names + (strcmp(last->name, row->name) != 0) : 1;
        Opening *opening = recording_opening(recording, row->file);
        opening->most_attributes = MAX(opening->most_attributes, names);
        last = row;
    }
}

void ingest_count_upkeep(Workflow *workflow)
{
    FOR_EACH (Recording, recording, workflow->recordings) {
        FOR_EACH_VALUE (struct trace_file, row, recording->files) {
            Opening *opening = recording_opening(recording, row->id);
            if (!opening || !plausible_amount(row->lookups) || !plausible_amount(row->lookup_busy))
                continue;
            opening->old_format = row->old_format;
            opening->lookups = (Tally){.count = row->lookups, .busy = row->lookup_busy};
        }
        FOR_EACH_VALUE (struct trace_dataset, row, recording->datasets)
            take_dataset(workflow, recording, row);
        FOR_EACH_VALUE (struct trace_event, row, recording->events)
            take_event(workflow, recording, row);
        count_attributes(recording);
    }
}
