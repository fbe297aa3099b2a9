#include "facts/plan.h"
#include "viz/caption.h"

#include "model/wording.h"
#include "report/moved.h"

static void add_fact(json_t *facts, const char *label, const char *value)
{
    if (value && *value)
        json_array_append_new(facts, json_pack("[so]", label, text_json(value)));
}

static void add_tally(json_t *facts, const char *label, int64_t bytes, int64_t count,
                      const char *noun)
{
    g_autofree char *value =
        g_strdup_printf("%s in %s", say_bytes(bytes).text, say_count(count, noun).text);
    add_fact(facts, label, count ? value : "none");
}

static void add_hosts(json_t *facts, const Workflow *workflow, const GPtrArray *steps)
{
    g_autoptr(GPtrArray) hosts = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Step, step, steps)
        FOR_EACH (Process, process, step->processes)
            if (process->host && g_hash_table_add(seen, (void *)process->host))
                g_ptr_array_add(hosts, (void *)process->host);
    /* With one clock, there is one host, and its name says nothing. */
    if (workflow->clocks > 1)
        add_fact(facts, "Hosts", say_list(workflow, hosts));
}

static void add_step_facts(json_t *facts, const Graph *graph, const Shape *shape)
{
    const Workflow *workflow = graph->workflow;
    g_autoptr(GPtrArray) steps = members_of(shape->nodes, NODE_STEP);
    Time began = TIME_NEVER, ended = 0, io_time = 0;
    Moved moved = {0};
    bool critical = false;
    FOR_EACH (Step, step, steps) {
        began = MIN(began, step->began);
        ended = MAX(ended, step->ended);
        io_time += step->io_time;
        critical |= g_hash_table_contains(facts_plan(graph->facts)->critical, step);
        moved_add_step(&moved, step);
    }
    add_fact(facts, steps->len > 1 ? "Steps" : "Step", say_steps(workflow, steps));
    add_hosts(facts, workflow, steps);
    add_fact(facts, "Began", say_seconds(time_seconds(began)).text);
    add_fact(facts, "Lasted", say_seconds(time_seconds(ended - began)).text);
    add_fact(facts, "In I/O", say_seconds(time_seconds(io_time)).text);
    add_tally(facts, "Read", moved.calls[TRACE_READ].bytes, moved.calls[TRACE_READ].count, "call");
    add_tally(facts, "Wrote", moved.calls[TRACE_WRITE].bytes, moved.calls[TRACE_WRITE].count,
              "call");
    add_fact(facts, "Critical path", critical ? "yes" : NULL);
}

const char *fate_name(Fate fate)
{
    switch (fate) {
    case FATE_REMOVED:
        return "removed";
    case FATE_REPLACED:
        return "replaced";
    case FATE_DISPLACED:
        return "moved or replaced";
    case FATE_PRESENT:
        break;
    }
    return "present";
}

char *layout_describe(const Workflow *workflow, const Dataset *dataset)
{
    static const char *const names[] = {[TRACE_LAYOUT_CONTIGUOUS] = "contiguous",
                                        [TRACE_LAYOUT_CHUNKED] = "chunked",
                                        [TRACE_LAYOUT_COMPACT] = "compact",
                                        [TRACE_LAYOUT_VIRTUAL] = "virtual",
                                        [TRACE_LAYOUT_EXTERNAL] = "external"};
    if (dataset->chunks)
        return g_strdup_printf("chunked %s", say_shape(workflow, dataset->rank, dataset->chunks));
    return dataset->layout < G_N_ELEMENTS(names) ? g_strdup(names[dataset->layout]) : NULL;
}

static void add_dataset_facts(json_t *facts, const Workflow *workflow, const Dataset *dataset)
{
    g_autofree char *layout = layout_describe(workflow, dataset);
    add_fact(facts, "Dataset", dataset->name);
    add_fact(facts, "Type", dataset->type);
    if (dataset->rank >= 0 && dataset->kind != DATASET_ATTRIBUTES)
        add_fact(facts, "Shape", say_shape(workflow, dataset->rank, dataset->shape));
    add_fact(facts, "Layout", layout);
    add_fact(facts, "Filters", dataset->filters);
}

static void add_data_facts(json_t *facts, const Workflow *workflow, const Shape *shape)
{
    g_autoptr(GPtrArray) files = members_of(shape->nodes, NODE_FILE);
    g_autoptr(GPtrArray) datasets = members_of(shape->nodes, NODE_DATASET);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (File, file, files)
        g_ptr_array_add(names, (void *)say_file(workflow, file));
    add_fact(facts, files->len > 1 ? "Files" : "File", say_list(workflow, names));
    if (datasets->len == 1)
        add_dataset_facts(facts, workflow, datasets->pdata[0]);
    else if (datasets->len > 1)
        add_fact(facts, "Datasets", say_number(datasets->len).text);

    const Node *first = shape->nodes->pdata[0];
    if (shape->kind == NODE_REGION && shape->nodes->len == 1) {
        add_fact(facts, "First byte", say_number(first->start).text);
        add_fact(facts, "Last byte", say_number(first->end - 1).text);
    }
    add_fact(facts, first->phase ? "Written" : "Read as input",
             say_bytes(bytes_held(shape->nodes)).text);
    if (files->len == 1 && first->place.file->fate != FATE_PRESENT)
        add_fact(facts, "Fate", fate_name(first->place.file->fate));
}

json_t *facts_of_shape(const Figure *figure, const Shape *shape)
{
    json_t *facts = json_array();
    if (shape->kind == NODE_STEP)
        add_step_facts(facts, figure->graph, shape);
    else
        add_data_facts(facts, figure->graph->workflow, shape);
    return facts;
}

json_t *facts_of_arrow(const Arrow *arrow)
{
    json_t *facts = json_array();
    if (arrow->kind == EDGE_SEQUEL) {
        add_fact(facts, "Order", "the same step goes on");
        return facts;
    }
    const EdgeLoad *load = &arrow->load;
    const Tally *raw = &load->requests[TRACE_RAW];
    const Tally *metadata = &load->requests[TRACE_METADATA];
    add_tally(facts, "Moved", load->bytes, load->calls, "call");
    add_tally(facts, "Raw data", raw->bytes, raw->count, "request");
    add_tally(facts, "Metadata", metadata->bytes, metadata->count, "request");
    if (load->busy > 0) {
        g_autofree char *rate =
            g_strdup_printf("%s/s", say_bytes((int64_t)edge_load_bandwidth(load)).text);
        add_fact(facts, "Time", say_seconds(time_seconds(load->busy)).text);
        add_fact(facts, "Bandwidth", rate);
    }
    if (load->shared)
        add_fact(facts, "Estimate", "a step's totals were shared out by volume");
    return facts;
}
