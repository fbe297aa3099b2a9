/* Attributes mark coordinates, and make a dependency when one step reads what another wrote. */
#include "ingest/coordinates.h"
#include "ingest/passes.h"

#include <string.h>

typedef struct {
    const File *file;
    int64_t token;
    const char *name;
    const Step *reader, *writer; /* the last seen of each */
    bool several_steps;
    const char *element; /* its selection in the file's attribute set, once it has one */
} Attribute;

static guint attribute_hash(const void *key)
{
    const Attribute *attribute = key;
    return g_str_hash(attribute->name) +
           31 * ((guint)attribute->token + 8191 * attribute->file->index);
}

static gboolean attribute_equal(const void *first, const void *second)
{
    const Attribute *a = first, *b = second;
    return a->file == b->file && a->token == b->token && strcmp(a->name, b->name) == 0;
}

static void mark_coordinate(const Workflow *workflow, const File *file,
                            const struct trace_attribute *row, Time time)
{
    bool is_scale = strcmp(row->name, "REFERENCE_LIST") == 0 ||
                    (strcmp(row->name, "CLASS") == 0 && row->bytes == sizeof "DIMENSION_SCALE");
    bool has_class = strcmp(row->name, "CLASS") == 0;
    bool has_scales = strcmp(row->name, "DIMENSION_LIST") == 0;
    if (!is_scale && !has_class && !has_scales)
        return;
    Dataset *dataset = workflow_dataset_at(workflow, file, row->token, time);
    if (dataset)
        dataset->coordinate |= is_coordinate(dataset, is_scale, has_scales);
}

static void survey(const Workflow *workflow, GHashTable *attributes, const Recording *recording,
                   const struct trace_attribute *row)
{
    Opening *opening = recording_opening(recording, row->file);
    const Step *step = recording_step(recording, row->task);
    if (!opening || !step)
        return;
    Tally *tally = &opening->attributes[row->action];
    *tally = (Tally){tally->count + 1, tally->bytes + row->bytes, tally->busy + row->busy};
    mark_coordinate(workflow, opening->file, row, recording_time(recording, row->time));
    if (workflow->steps->len == 1 || attribute_is_bookkeeping(row->name))
        return;

    Attribute wanted = {.file = opening->file, .token = row->token, .name = row->name};
    Attribute *attribute = g_hash_table_lookup(attributes, &wanted);
    if (!attribute) {
        attribute = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(attributes, attribute);
    }
    *(row->action == TRACE_READ ? &attribute->reader : &attribute->writer) = step;
    attribute->several_steps =
        attribute->several_steps ||
        (attribute->reader && attribute->writer && attribute->reader != attribute->writer);
}

static Dataset *attribute_set_of(Workflow *workflow, GHashTable *sets, File *file)
{
    Dataset *set = g_hash_table_lookup(sets, file);
    if (!set) {
        set =
            workflow_add_dataset(workflow, file, DATASET_ATTRIBUTES, "(attributes)", file->created);
        set->creator = file->creator;
        dataset_set_shape(set, 1, &(int64_t){0}, NULL);
        g_hash_table_insert(sets, file, set);
    }
    return set;
}

static void add_operation(Workflow *workflow, GHashTable *attributes, GHashTable *sets,
                          Recording *recording, const struct trace_attribute *row)
{
    Opening *opening = recording_opening(recording, row->file);
    Step *step = recording_step(recording, row->task);
    if (!opening || !step)
        return;
    Attribute *attribute = g_hash_table_lookup(
        attributes, &(Attribute){.file = opening->file, .token = row->token, .name = row->name});
    if (!attribute || !attribute->several_steps)
        return;
    Dataset *set = attribute_set_of(workflow, sets, opening->file);
    if (!attribute->element) {
        char number[24];
        trace_shape_format(number, 1, set->shape);
        attribute->element = workflow_intern(workflow, number);
        set->element_size = (set->element_size * set->shape[0] + row->bytes) / (set->shape[0] + 1);
        set->shape[0]++;
    }
    Time time = recording_time(recording, row->time);
    access_add(
        workflow_access(workflow, step, set),
        &(Operation){.selection = attribute->element,
                     .began = time,
                     .ended = time + row->busy,
                     .bytes = row->bytes,
                     .seconds = (float)time_seconds(row->busy),
                     .calls = 1,
                     .thread = recording_thread(workflow, recording, 0),
                     .site = site_index(recording_site(recording, row->stack, opening->site)),
                     .action = (guint8)row->action});
}

void ingest_follow_attributes(Workflow *workflow)
{
    g_autoptr(GHashTable) attributes =
        g_hash_table_new_full(attribute_hash, attribute_equal, g_free, NULL);
    FOR_EACH (Recording, recording, workflow->recordings)
        FOR_EACH_VALUE (struct trace_attribute, row, recording->attributes)
            survey(workflow, attributes, recording, row);

    g_autoptr(GHashTable) sets = g_hash_table_new(NULL, NULL);
    FOR_EACH (Recording, recording, workflow->recordings)
        FOR_EACH_VALUE (struct trace_attribute, row, recording->attributes)
            add_operation(workflow, attributes, sets, recording, row);
}
