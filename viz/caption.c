#include "viz/caption.h"

#include "model/wording.h"

#include <string.h>

void caption_clear(Caption *caption)
{
    g_free(caption->title);
    g_free(caption->detail);
}

GPtrArray *members_of(const GPtrArray *nodes, NodeKind kind)
{
    GPtrArray *members = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (Node, node, nodes) {
        void *member = NULL;
        if (kind == NODE_FILE)
            member = node->place.file;
        else if (kind == NODE_DATASET)
            member = node->place.dataset;
        else if (node->place.kind == NODE_STEP)
            member = node->phase->step;
        if (member && g_hash_table_add(seen, member))
            g_ptr_array_add(members, member);
    }
    return members;
}

int64_t bytes_held(const GPtrArray *nodes)
{
    int64_t bytes = 0;
    FOR_EACH (Node, node, nodes)
        bytes += node->bytes;
    return bytes;
}

/* A star may not split a number or a character. */
static bool can_cut(const char *name, size_t at, size_t kept)
{
    return ((unsigned char)name[at] & 0xc0) != 0x80 && !g_ascii_isdigit(name[kept]);
}

/* What all have between their first `head` and last `tail` bytes, but for numbers; else a star. */
static char *common_middle(const GPtrArray *names, size_t head, size_t tail)
{
    g_autofree char *common = NULL;
    FOR_EACH (const char, name, names) {
        g_autofree char *middle = g_strndup(name + head, strlen(name) - head - tail);
        g_autofree char *pattern = name_pattern(middle);
        if (common && !g_str_equal(common, pattern))
            return g_strdup("*");
        if (!common)
            common = g_steal_pointer(&pattern);
    }
    return g_steal_pointer(&common);
}

/* The one name that all have, or what they share around a star: "sim*.h5". */
static char *common_name(const GPtrArray *names)
{
    const char *first = names->pdata[0];
    size_t length = strlen(first), head = length, tail = length, shortest = length;
    bool same = true;
    FOR_EACH (const char, name, names) {
        size_t other = strlen(name), front = 0, back = 0;
        while (front < head && name[front] == first[front])
            front++;
        while (back < MIN(tail, other) && name[other - back - 1] == first[length - back - 1])
            back++;
        same = same && other == length && front == length;
        head = front;
        tail = back;
        shortest = MIN(shortest, other);
    }
    if (same)
        return g_strdup(first);
    while (head > 0 && !can_cut(first, head, head - 1))
        head--;
    tail = MIN(tail, shortest - head);
    while (tail > 0 && !can_cut(first, length - tail, length - tail))
        tail--;
    if (head + tail == 0)
        return g_strdup_printf("%s, …", first);
    g_autofree char *middle = common_middle(names, head, tail);
    return g_strdup_printf("%.*s%s%s", (int)head, first, middle, first + length - tail);
}

static void add_detail(GString *detail, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void add_detail(GString *detail, const char *format, ...)
{
    if (detail->len)
        g_string_append(detail, " · ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(detail, format, arguments);
    va_end(arguments);
}

static char *title_of_steps(const Graph *graph, const Shape *shape, GString *detail)
{
    g_autoptr(GPtrArray) steps = members_of(shape->nodes, NODE_STEP);
    const Node *first = shape->nodes->pdata[0];
    const Step *step = first->phase->step;
    if (steps->len > 1)
        add_detail(detail, "%s", say_count(steps->len, "step").text);
    if (shape->nodes->len == 1 && step_flow(graph->lineage, step)->phases->len > 1)
        add_detail(detail, "phase %u of %u", first->phase->number + 1,
                   step_flow(graph->lineage, step)->phases->len);
    if (shape->group)
        add_detail(detail, "%s", shape->group);

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    guint unfinished = 0;
    FOR_EACH (Step, member, steps) {
        g_ptr_array_add(names, (void *)member->name);
        unfinished += !member->complete;
    }
    if (unfinished && steps->len > 1)
        add_detail(detail, "%s incomplete", say_number(unfinished).text);
    else if (unfinished)
        add_detail(detail, "incomplete");
    return steps->len == 1 ? g_strdup(step->label) : common_name(names);
}

static char *title_of_elision(const Figure *figure, const Shape *shape, GString *detail)
{
    g_autoptr(GPtrArray) steps = members_of(shape->nodes, NODE_STEP);
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    FOR_EACH (Node, node, shape->nodes)
        if (node->place.kind == NODE_STEP)
            g_hash_table_add(ranks, GUINT_TO_POINTER(node->rank));
    add_detail(detail, "%s", say_steps(figure->graph->workflow, steps));
    return g_strdup_printf("… %s …", say_count(g_hash_table_size(ranks), "more step").text);
}

static char *title_of_files(const Figure *figure, const GPtrArray *nodes, GString *detail)
{
    g_autoptr(GPtrArray) files = members_of(nodes, NODE_FILE);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (File, file, files)
        g_ptr_array_add(names, (void *)say_file(figure->graph->workflow, file));
    if (files->len > 1)
        add_detail(detail, "%s", say_count(files->len, "file").text);

    const Node *first = nodes->pdata[0];
    guint version = first->version;
    FOR_EACH (Node, node, nodes)
        if (node->version != version)
            version = 0;
    if (version)
        add_detail(detail, "v%u", version);
    if (!first->phase)
        add_detail(detail, "input");
    if (files->len == 1 && first->place.file->host && figure->graph->workflow->clocks > 1)
        add_detail(detail, "on %s", first->place.file->host);
    return common_name(names);
}

static const char *owner_name(const Place *place)
{
    if (place->metadata)
        return "metadata";
    if (!place->dataset)
        return place->file->format->has_datasets ? "other data" : "bytes";
    if (place->dataset->kind == DATASET_ATTRIBUTES)
        return "attributes";
    return place->dataset->name ? place->dataset->name : "(anonymous)";
}

static char *title_of_datasets(const Shape *shape, GString *detail)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Node, node, shape->nodes)
        if (g_hash_table_add(distinct, (void *)owner_name(&node->place)))
            g_ptr_array_add(names, (void *)owner_name(&node->place));
    if (shape->nodes->len > 1 && shape->kind == NODE_REGION)
        add_detail(detail, "%s", say_count(shape->nodes->len, "region").text);
    else if (shape->nodes->len > 1)
        add_detail(detail, "%s", say_count(shape->nodes->len, "dataset").text);
    return common_name(names);
}

static void add_addresses(const Shape *shape, GString *detail)
{
    int64_t start = INT64_MAX, end = 0;
    FOR_EACH (Node, node, shape->nodes) {
        start = MIN(start, node->start);
        end = MAX(end, node->end);
    }
    const Node *first = shape->nodes->pdata[0];
    if (shape->nodes->len == 1 && first->place.part) {
        g_autofree char *part = g_path_get_basename(first->place.part->path);
        add_detail(detail, "%s", part);
    }
    if (g_str_equal(say_bytes(start).text, say_bytes(end).text))
        add_detail(detail, "at %s", say_bytes(start).text);
    else
        add_detail(detail, "%s to %s", say_bytes(start).text, say_bytes(end).text);
}

Caption caption_of_shape(const Figure *figure, const Shape *shape)
{
    GString *detail = g_string_new(NULL);
    char *title;
    if (shape->elided)
        title = title_of_elision(figure, shape, detail);
    else if (shape->kind == NODE_STEP)
        title = title_of_steps(figure->graph, shape, detail);
    else if (shape->kind == NODE_FILE)
        title = title_of_files(figure, shape->nodes, detail);
    else
        title = title_of_datasets(shape, detail);

    const Dataset *dataset = ((const Node *)shape->nodes->pdata[0])->place.dataset;
    if (shape->kind == NODE_REGION)
        add_addresses(shape, detail);
    else if (shape->kind == NODE_DATASET && dataset->layout == TRACE_LAYOUT_VIRTUAL)
        add_detail(detail, "virtual");
    else if (shape->kind != NODE_STEP && bytes_held(shape->nodes) > 0)
        add_detail(detail, "%s", say_bytes(bytes_held(shape->nodes)).text);
    return (Caption){title, g_string_free(detail, FALSE)};
}

Caption caption_of_frame(const Figure *figure, const FileFrame *frame)
{
    GString *detail = g_string_new(NULL);
    char *title = title_of_files(figure, frame->nodes, detail);
    return (Caption){title, g_string_free(detail, FALSE)};
}
