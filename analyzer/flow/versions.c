#include "flow/versions.h"

#include "flow/cycles.h"
#include "flow/history.h"
#include "flow/phases.h"
#include "flow/replay.h"
#include "model/progress.h"

static bool needs_finer_versions(const Dataset *dataset, const guint *cycles)
{
    FOR_EACH (Version, version, dataset->versions)
        if (version_grew_after_use(version) && version->producer &&
            cycles[version->producer->index])
            return true;
    return false;
}

static void forget_versions(Dataset *dataset)
{
    FOR_EACH (Version, version, dataset->versions)
        version_free(version);
    g_clear_pointer(&dataset->versions, g_ptr_array_unref);
}

/* When a file was changed by something untraced: at some moments from `first` to `last`. */
typedef struct {
    Time first, last;
} Edits;

static Edits find_edits(const File *file)
{
    Edits edits = {TIME_NEVER, INT64_MIN};
    const Opening *previous = NULL; /* the one that closed last */
    FOR_EACH (Opening, opening, file->openings) {
        if (previous && previous->closed <= opening->opened && previous->after.size >= 0 &&
            !stamp_equal(previous->after, opening->before)) {
            edits.first = MIN(edits.first, previous->closed);
            edits.last = opening->opened;
        }
        if (!previous || opening->closed > previous->closed)
            previous = opening;
    }
    return edits.first == TIME_NEVER ? (Edits){INT64_MIN, TIME_NEVER} : edits;
}

/* Whatever changed the file may have read the values, or replaced them. */
static void doubt_edited_file(const File *file)
{
    Edits edits = find_edits(file);
    FOR_EACH (Dataset, dataset, file->datasets) {
        FOR_EACH (Version, version, dataset->versions) {
            if (!version->producer || version->first > edits.last ||
                version->overwritten < edits.first)
                continue;
            version->ambiguous = true;
            FOR_EACH (Use, use, version->uses)
                use->ambiguous |= use->last > edits.first;
        }
    }
}

static int compare_uses(const void *a, const void *b)
{
    const Use *x = *(Use *const *)a, *y = *(Use *const *)b;
    return COMPARE(x->first, y->first);
}

static int compare_versions(const void *a, const void *b)
{
    const Version *x = *(Version *const *)a, *y = *(Version *const *)b;
    return COMPARE(x->first, y->first);
}

static void sort_list(GPtrArray *list, GCompareFunc compare)
{
    if (list_length(list) > 1)
        g_ptr_array_sort(list, compare);
}

/* A virtual dataset's values are counted at its sources. */
static int64_t bytes_of(const Dataset *dataset, const Region *region)
{
    return dataset->mappings ? 0 : dataset_bytes(dataset, region_elements(region));
}

static void publish_versions(Workflow *workflow, const Dataset *dataset)
{
    guint number = 0;
    FOR_EACH (Version, version, dataset->versions) {
        workflow_own(workflow, version, (GDestroyNotify)version_free);
        version->index = list_length(workflow->versions);
        version->number = version->producer ? ++number : 0;
        version->bytes = bytes_of(dataset, version->region);
        list_add(&workflow->versions, version);
        if (version->producer)
            list_add(&version->producer->versions, version);
        sort_list(version->uses, compare_uses);
        FOR_EACH (Use, use, version->uses) {
            use->bytes = bytes_of(dataset, use->region);
            list_add(&use->reader->uses, use);
        }
    }
}

/* Most workflows have no cycle. Only where one needs finer versions is a dataset replayed again. */
static void split_cycles(Workflow *workflow, const GPtrArray *datasets)
{
    g_autofree guint *cycles = cycles_find(workflow, datasets);
    g_autoptr(GPtrArray) refined = g_ptr_array_new();
    FOR_EACH (Dataset, dataset, datasets) {
        if (!needs_finer_versions(dataset, cycles))
            continue;
        forget_versions(dataset);
        replay_dataset(workflow, dataset, cycles);
        g_ptr_array_add(refined, dataset);
    }
    /* Where regions had to be widened, the second replay may have credited other steps. */
    if (refined->len) {
        g_free(cycles);
        cycles = cycles_find(workflow, datasets);
    }
    phases_split(workflow, datasets, cycles);
    FOR_EACH (Dataset, dataset, refined)
        versions_rejoin(dataset);
}

void flow_find_versions(Workflow *workflow)
{
    g_autoptr(GPtrArray) datasets = g_ptr_array_new();
    FOR_EACH (Dataset, dataset, workflow->datasets)
        g_ptr_array_add(datasets, dataset);
    FOR_EACH (Dataset, dataset, workflow->attribute_sets)
        g_ptr_array_add(datasets, dataset);

    FOR_EACH (Dataset, dataset, datasets) {
        progress_show("Following the data", dataset_index, datasets->len);
        replay_find_regions(dataset);
        replay_dataset(workflow, dataset, NULL);
    }
    split_cycles(workflow, datasets);
    FOR_EACH (File, file, workflow->files)
        if (file->edited_untraced)
            doubt_edited_file(file);

    FOR_EACH (Dataset, dataset, datasets)
        publish_versions(workflow, dataset);
    FOR_EACH (Step, step, workflow->steps) {
        sort_list(step->versions, compare_versions);
        sort_list(step->uses, compare_uses);
    }
    phases_connect(workflow);
}
