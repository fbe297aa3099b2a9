#include "lineage/lineage.h"

#include "base/progress.h"
#include "lineage/cycles.h"
#include "lineage/history.h"
#include "lineage/phases.h"
#include "lineage/replay.h"

static bool needs_finer_versions(const Lineage *lineage, const Dataset *dataset,
                                 const guint *cycles)
{
    FOR_EACH (Version, version, dataset_versions(lineage, dataset))
        if (version_grew_after_use(version) && version->producer &&
            cycles[version->producer->index])
            return true;
    return false;
}

static GPtrArray **versions_slot(Lineage *lineage, const Dataset *dataset)
{
    return &lineage->of_dataset[lineage_place(lineage, dataset)];
}

static void replay(Lineage *lineage, Dataset *dataset, const guint *cycles)
{
    GPtrArray **versions = versions_slot(lineage, dataset);
    FOR_EACH (Version, version, *versions)
        version_free(version);
    g_clear_pointer(versions, g_ptr_array_unref);
    *versions = replay_dataset(lineage->workflow, dataset, cycles);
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
static void doubt_edited_file(const Lineage *lineage, const File *file)
{
    Edits edits = find_edits(file);
    FOR_EACH (Dataset, dataset, file->datasets) {
        FOR_EACH (Version, version, dataset_versions(lineage, dataset)) {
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

static void publish_versions(Lineage *lineage, const Dataset *dataset)
{
    guint number = 0;
    FOR_EACH (Version, version, dataset_versions(lineage, dataset)) {
        version->index = list_length(lineage->versions);
        version->number = version->producer ? ++number : 0;
        version->bytes = bytes_of(dataset, version->region);
        list_add(&lineage->versions, version);
        if (version->producer)
            list_add(&lineage->of_step[version->producer->index].versions, version);
        sort_list(version->uses, compare_uses);
        FOR_EACH (Use, use, version->uses) {
            use->bytes = bytes_of(dataset, use->region);
            list_add(&lineage->of_step[use->reader->index].uses, use);
        }
    }
}

/* Most workflows have no cycle. Only where one needs finer versions is a dataset replayed again. */
static void split_cycles(Lineage *lineage, const GPtrArray *datasets)
{
    g_autofree guint *cycles = cycles_find(lineage, datasets);
    g_autoptr(GPtrArray) refined = g_ptr_array_new();
    FOR_EACH (Dataset, dataset, datasets) {
        if (!needs_finer_versions(lineage, dataset, cycles))
            continue;
        replay(lineage, dataset, cycles);
        g_ptr_array_add(refined, dataset);
    }
    /* Where regions had to be widened, the second replay may have credited other steps. */
    if (refined->len) {
        g_free(cycles);
        cycles = cycles_find(lineage, datasets);
    }
    phases_split(lineage, datasets, cycles);
    FOR_EACH (Dataset, dataset, refined)
        versions_rejoin(versions_slot(lineage, dataset));
}

static void dependency_free(void *data)
{
    Dependency *dependency = data;
    g_ptr_array_unref(dependency->uses);
    g_free(dependency);
}

Lineage *lineage_find(const Workflow *workflow)
{
    g_autoptr(GPtrArray) datasets = g_ptr_array_new();
    FOR_EACH (Dataset, dataset, workflow->datasets)
        g_ptr_array_add(datasets, dataset);
    FOR_EACH (Dataset, dataset, workflow->attribute_sets)
        g_ptr_array_add(datasets, dataset);
    Lineage *lineage = g_new(Lineage, 1);
    *lineage = (Lineage){.workflow = workflow,
                         .phases = g_ptr_array_new_with_free_func(g_free),
                         .versions = g_ptr_array_new_with_free_func((GDestroyNotify)version_free),
                         .dependencies = g_ptr_array_new_with_free_func(dependency_free),
                         .of_step = g_new0(StepFlow, workflow->steps->len),
                         .of_dataset = g_new0(GPtrArray *, datasets->len)};

    FOR_EACH (Dataset, dataset, datasets) {
        progress_show("Following the data", dataset_index, datasets->len);
        replay(lineage, dataset, NULL);
    }
    split_cycles(lineage, datasets);
    FOR_EACH (File, file, workflow->files)
        if (file->edited_untraced)
            doubt_edited_file(lineage, file);

    FOR_EACH (Dataset, dataset, datasets)
        publish_versions(lineage, dataset);
    FOR_EACH (Step, step, workflow->steps) {
        sort_list(lineage->of_step[step->index].versions, compare_versions);
        sort_list(lineage->of_step[step->index].uses, compare_uses);
    }
    phases_connect(lineage);
    return lineage;
}

void lineage_free(Lineage *lineage)
{
    const Workflow *workflow = lineage->workflow;
    for (guint i = 0; i < workflow->steps->len; i++) {
        StepFlow *flow = &lineage->of_step[i];
        GPtrArray *lists[] = {flow->phases, flow->versions, flow->uses, flow->inputs,
                              flow->outputs};
        for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
            g_clear_pointer(&lists[list], g_ptr_array_unref);
    }
    for (guint i = 0; i < workflow->datasets->len + workflow->attribute_sets->len; i++)
        g_clear_pointer(&lineage->of_dataset[i], g_ptr_array_unref);
    g_ptr_array_unref(lineage->dependencies);
    g_ptr_array_unref(lineage->versions);
    g_ptr_array_unref(lineage->phases);
    g_free(lineage->of_step);
    g_free(lineage->of_dataset);
    g_free(lineage);
}
