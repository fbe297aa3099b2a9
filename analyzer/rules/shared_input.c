/* shared-input: several steps fetch the same values. */
#include "findings/savings.h"
#include "rules/rule.h"

#include <math.h>

typedef struct {
    Step *step;
    Region *region;
} Reader;

static void clear_reader(void *reader)
{
    region_unref(((Reader *)reader)->region);
}

static int compare_readers(const void *a, const void *b)
{
    return COMPARE((*(Use *const *)a)->reader->index, (*(Use *const *)b)->reader->index);
}

/* A step has a use for each of its phases. */
static GArray *readers_of(const Version *version)
{
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    g_ptr_array_extend(uses, version->uses, NULL, NULL);
    g_ptr_array_sort(uses, compare_readers);

    GArray *readers = g_array_new(false, false, sizeof(Reader));
    g_array_set_clear_func(readers, clear_reader);
    for (guint next = 0; next < uses->len;) {
        Reader reader = {.step = ((Use *)uses->pdata[next])->reader};
        RegionBuilder *builder = region_builder_new();
        for (; next < uses->len && ((Use *)uses->pdata[next])->reader == reader.step; next++) {
            const Use *use = uses->pdata[next];
            if (region_is_exact(use->region))
                region_builder_add(builder, use->region);
        }
        reader.region = region_builder_finish(builder);
        g_array_append_val(readers, reader);
    }
    return readers;
}

static void unite(Region **sum, Region *more)
{
    Region *united = region_union(*sum, more);
    region_unref(*sum);
    *sum = united;
}

static void free_layers(Region **layers, guint depth)
{
    for (guint k = 0; k < depth; k++)
        region_unref(layers[k]);
    g_free(layers);
}

/* Layer k is what more than k of the readers read. Halving keeps this at n log n. */
static Region **stack_readers(const Reader *readers, guint count, guint depth)
{
    Region **layers = g_new0(Region *, depth);
    if (count == 1) {
        layers[0] = region_ref(readers->region);
        return layers;
    }
    Region **left = stack_readers(readers, count / 2, depth);
    Region **right = stack_readers(readers + count / 2, count - count / 2, depth);
    for (guint k = 0; k < MIN(depth, count); k++) {
        layers[k] = region_union(left[k], right[k]);
        for (guint i = 0; i < k && left[i]; i++) {
            g_autoptr(Region) both = region_intersection(left[i], right[k - 1 - i]);
            unite(&layers[k], both);
        }
    }
    free_layers(left, depth);
    free_layers(right, depth);
    return layers;
}

static void count_saving(Finding *finding, Access *access, int64_t bytes)
{
    if (!access || access->calls[TRACE_READ].bytes == 0)
        return;
    double share = MIN(1, (double)bytes / access->calls[TRACE_READ].bytes);
    double seconds = cost_beyond_memory(access->traffic.of[TRACE_READ][TRACE_RAW]);
    finding_save_transfers(finding, access, TRACE_READ, share * seconds, bytes);
}

static void report(Inquiry *inquiry, Version *version, const GArray *readers, Region *shared)
{
    const Workflow *workflow = inquiry->workflow;
    Dataset *dataset = version->dataset;
    Finding *finding = inquiry_add(inquiry, SEVERITY_NOTE, CONFIDENCE_CERTAIN);
    finding_add_dataset(finding, dataset);
    finding->likeness = g_strdup("");

    int64_t shared_bytes = dataset_bytes(dataset, region_elements(shared));
    int64_t fetched = 0;
    FOR_EACH_VALUE (Reader, reader, readers) {
        g_autoptr(Region) part = region_intersection(reader->region, shared);
        if (!part)
            continue;
        int64_t bytes = dataset_bytes(dataset, region_elements(part));
        int64_t first_fetch = CLAMP(shared_bytes - fetched, 0, bytes);
        fetched += bytes;
        finding_add_step(finding, reader->step);
        count_saving(finding, workflow_find_access(workflow, reader->step, dataset),
                     bytes - first_fetch);
    }

    g_autofree char *where = region_describe(shared);
    finding->message =
        g_strdup_printf("%s read the same %s of %s.", say_steps(workflow, finding->steps),
                        say_bytes(shared_bytes).text, say_dataset(workflow, dataset));
    finding_add_evidence(finding, "%s fetched %s of %s between them.",
                         say_count(finding->steps->len, "step").text, say_bytes(fetched).text,
                         where);
    finding_advise(finding, (Advice){.kind = ADVICE_SHARE_NODE});
    if (dataset->file->host)
        finding_add_evidence(finding, "In this run it was on the node's own storage already.");
}

/* Files whose names differ only in numbers, and whose datasets are each too small to report. */
typedef struct {
    GPtrArray *files;
    int64_t bytes; /* that enough steps share */
} Family;

typedef struct {
    GPtrArray *all;
    GHashTable *by_pattern;
} Families;

static void family_free(void *family)
{
    g_ptr_array_unref(((Family *)family)->files);
    g_free(family);
}

static void add_to_family(Families *families, File *file, int64_t bytes)
{
    g_autofree char *pattern = name_pattern(file->path);
    Family *family = g_hash_table_lookup(families->by_pattern, pattern);
    if (!family) {
        family = g_memdup2(&(Family){g_ptr_array_new(), 0}, sizeof *family);
        g_ptr_array_add(families->all, family);
        g_hash_table_insert(families->by_pattern, g_steal_pointer(&pattern), family);
    }
    g_ptr_array_add(family->files, file);
    family->bytes += bytes;
}

static void report_family(Inquiry *inquiry, const Family *family)
{
    const Workflow *workflow = inquiry->workflow;
    Finding *finding = inquiry_add(inquiry, SEVERITY_NOTE, CONFIDENCE_CERTAIN);
    finding->likeness = g_strdup("");
    FOR_EACH (File, file, family->files) {
        finding_add_file(finding, file);
        FOR_EACH (Dataset, dataset, file->datasets)
            FOR_EACH (Access, access, dataset->accesses)
                if (access->read && access->step != file->creator)
                    finding_add_step(finding, access->step);
    }
    g_autofree char *paths = NULL;
    FOR_EACH (File, file, family->files)
        name_cover(&paths, file->path);
    finding->message =
        g_strdup_printf("%s all read %s (%s).", say_steps(workflow, finding->steps),
                        say_path(workflow, paths), say_count(family->files->len, "file").text);
    finding_add_evidence(finding, "Several of them read the same %s, in small datasets.",
                         say_bytes(family->bytes).text);
    finding_advise(finding, (Advice){.kind = ADVICE_SHARE_NODE});
}

/* Returns the bytes that are shared and too few to report. */
static int64_t judge(Inquiry *inquiry, Version *version)
{
    double least_steps = MAX(2, ceil(threshold(inquiry, SHARED_MIN_STEPS)));
    if (list_length(version->uses) < least_steps)
        return 0;

    guint depth = (guint)least_steps;
    g_autoptr(GArray) readers = readers_of(version);
    Region **layers = stack_readers((Reader *)(void *)readers->data, readers->len, depth);
    Region *shared = layers[depth - 1];
    int64_t bytes = shared ? dataset_bytes(version->dataset, region_elements(shared)) : 0;
    if (shared && (double)bytes >= threshold(inquiry, SHARED_MIN_BYTES)) {
        report(inquiry, version, readers, shared);
        bytes = 0;
    }
    free_layers(layers, depth);
    return bytes;
}

static void run(Inquiry *inquiry)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(family_free);
    g_autoptr(GHashTable) by_pattern = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (File, file, inquiry->workflow->files) {
        int64_t slight = 0;
        FOR_EACH (Dataset, dataset, file->datasets)
            if (!dataset->coordinate && !dataset->mappings)
                FOR_EACH (Version, version, dataset_versions(inquiry->lineage, dataset))
                    slight += judge(inquiry, version);
        if (slight > 0)
            add_to_family(&(Families){all, by_pattern}, file, slight);
    }
    FOR_EACH (Family, family, all)
        if (family->files->len > 1 && (double)family->bytes >= threshold(inquiry, SHARED_MIN_BYTES))
            report_family(inquiry, family);
}

const Rule shared_input_rule = {
    .name = "shared-input",
    .finds = "Three or more steps read the same data",
    .advises = "Place them together; cache or stage it",
    .explanation =
        "Finds the elements of one version that enough steps all read. Steps that read different "
        "slices share nothing, and the ranks of one launch are one step. Small datasets in a "
        "series of files count together. The saving is the time "
        "that the later readers' requests took beyond the speed of memory. Sharing is no fault, so "
        "this is always a note.",
    .run = run,
};
