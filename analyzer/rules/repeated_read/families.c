/* repeated-read: a process reads the same grid, mask or coordinates from each file of a series. */
#include "formats/formats.h"
#include "rules/repeated_read/repeated_read.h"

#include <string.h>

/* The first, the last and some between are compared, each as far as one read goes. */
#define FILES_COMPARED 4

typedef enum { VALUES_DIFFER, VALUES_UNKNOWN, VALUES_EQUAL } Likeness;

/* The first piece of what the access read. NULL if its file cannot show that any more. */
static GBytes *read_sample(const Access *access)
{
    const Dataset *dataset = access->dataset;
    if (!file_is_unchanged(dataset->file) || !dataset->file->format->open_values)
        return NULL;
    g_autoptr(Values) values = dataset->file->format->open_values(dataset, NULL);
    Box bounds;
    BoxWalk walk;
    region_bounds(access->read, &bounds);
    if (!values || values->extent.rank != bounds.rank)
        return NULL;
    values_walk(values, &bounds, &walk);
    const uint8_t *bytes = box_walk_next(&walk) ? values_read(values, &walk.piece, NULL) : NULL;
    return bytes ? g_bytes_new(bytes, (gsize)box_size(&walk.piece) * values->width) : NULL;
}

/* A corner that holds one value is what any field has over land, or before anything happens. */
static bool is_uniform(GBytes *sample, int64_t width)
{
    gsize size;
    const char *bytes = g_bytes_get_data(sample, &size);
    return size <= (gsize)width || memcmp(bytes, bytes + width, size - (gsize)width) == 0;
}

static Likeness compare_values(const GPtrArray *accesses)
{
    const Access *first = accesses->pdata[0];
    g_autoptr(GBytes) model = read_sample(first);
    if (!model || is_uniform(model, first->dataset->element_size))
        return VALUES_UNKNOWN;
    for (guint i = 1; i < FILES_COMPARED; i++) {
        g_autoptr(GBytes) sample =
            read_sample(accesses->pdata[i * (accesses->len - 1) / (FILES_COMPARED - 1)]);
        if (!sample)
            return VALUES_UNKNOWN;
        if (!g_bytes_equal(model, sample))
            return VALUES_DIFFER;
    }
    return VALUES_EQUAL;
}

static void judge(Inquiry *inquiry, const GPtrArray *accesses)
{
    const Access *first = accesses->pdata[0];
    int64_t size = dataset_bytes(first->dataset, region_elements(first->read));
    if (accesses->len < MAX(FILES_COMPARED, threshold(inquiry, REPEATED_MIN_PASSES)) ||
        (double)size * (accesses->len - 1) < threshold(inquiry, REPEATED_MIN_BYTES))
        return;
    Likeness likeness = compare_values(accesses);
    if (likeness == VALUES_DIFFER || (likeness == VALUES_UNKNOWN && !first->dataset->coordinate))
        return;

    Finding *finding = inquiry_add_tuning(inquiry, likeness == VALUES_EQUAL ? CONFIDENCE_LIKELY
                                                                            : CONFIDENCE_POSSIBLE);
    FOR_EACH (Access, access, accesses) {
        finding_add_step(finding, access->step);
        finding_add_dataset(finding, access->dataset);
        Spent spent = spent_on_transfers(inquiry->facts, access, TRACE_READ);
        if (access != first)
            finding_save_transfers(finding, access, TRACE_READ,
                                   spent.total - spent.of[WORK_OPENING],
                                   access->calls[TRACE_READ].bytes);
    }
    finding->message = g_strdup_printf(
        "%s reads %s (%s) from each of %s, such as %s.",
        say_steps(inquiry->workflow, finding->steps), first->dataset->name, say_bytes(size).text,
        say_count(accesses->len, "file").text, say_file(inquiry->workflow, first->dataset->file));
    if (likeness == VALUES_EQUAL)
        finding_add_evidence(finding, "Samples of it from %d of the files are equal.",
                             FILES_COMPARED);
    finding_add_unseen(finding, "Whether it is the same in every file.");
    finding_advise(finding, (Advice){.kind = ADVICE_READ_COORDINATES_ONCE, .bytes = size});
    repeated_read_demote_if_slight(inquiry, finding);
}

/* NULL unless the step only read the dataset, in one process. */
static char *family_of(const Workflow *workflow, const Access *access)
{
    const Dataset *dataset = access->dataset;
    if (dataset->kind != DATASET_ARRAY || !dataset->name || dataset->variable ||
        dataset->mappings || dataset->rank < 1 || !access->read || access->written ||
        !access->operations)
        return NULL;
    const Operation *operation = &g_array_index(access->operations, Operation, 0);
    if (operation->route != ROUTE_SELECTION && operation->route != ROUTE_PLAIN &&
        !dataset->file->format->is_store)
        return NULL;
    g_autofree char *files = name_pattern(dataset->file->path);
    return g_strdup_printf("%u %u %" G_GINT64_FORMAT " %s %s\n%s",
                           workflow_thread(workflow, operation->thread)->process->index,
                           access->step->stage->index, region_elements(access->read),
                           dataset->type ? dataset->type : "", files, dataset->name);
}

void repeated_read_judge_families(Inquiry *inquiry)
{
    g_autoptr(GPtrArray) families =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Access, access, inquiry->workflow->accesses) {
        g_autofree char *key = family_of(inquiry->workflow, access);
        if (!key || !g_hash_table_add(seen, g_strdup_printf("%u %s", access->dataset->index, key)))
            continue;
        GPtrArray *family = g_hash_table_lookup(by_key, key);
        if (!family) {
            family = g_ptr_array_new();
            g_ptr_array_add(families, family);
            g_hash_table_insert(by_key, g_steal_pointer(&key), family);
        }
        g_ptr_array_add(family, access);
    }
    FOR_EACH (GPtrArray, family, families)
        judge(inquiry, family);
}
