#include "viz/draw.h"

#include "model/wording.h"
#include "viz/caption.h"
#include "viz/style.h"

#include <inttypes.h>
#include <math.h>

enum { TITLE_POINTS = 13, DETAIL_POINTS = 10, ACTIONS_SHOWN = 3, LABELLED_ARROWS = 100 };

static const double THINNEST = 1.0, THICKEST = 23.0, BUSIEST_SIDE = 100.0;
static const char OPACITY[] = "d8"; /* so that ribbons can be followed where they cross */

static void set(void *object, const char *name, const char *value)
{
    agsafeset(object, (char *)name, (char *)value, "");
}

static void set_formatted(void *object, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
static void set_formatted(void *object, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    set(object, name, value);
}

void drawing_set_real(void *object, const char *name, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    set(object, name, g_ascii_formatd(text, sizeof text, "%.2f", value));
}

static void set_markup(void *object, const char *name, const char *markup)
{
    set(object, name, agstrdup_html(agraphof(object), (char *)markup));
}

/* Takes the reference to `facts`. */
static void set_tooltip(void *object, json_t *facts)
{
    g_autoptr(GString) tooltip = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(facts); i++) {
        const json_t *fact = json_array_get(facts, i);
        g_autofree char *line = g_strconcat(json_string_value(json_array_get(fact, 0)), ": ",
                                            json_string_value(json_array_get(fact, 1)), NULL);
        tooltip_append(tooltip, line);
    }
    set(object, "tooltip", tooltip->str);
    json_decref(facts);
}

static void add_line(GString *label, const char *text, Colour colour, int points, bool bold)
{
    g_string_append(label, "<tr><td>");
    label_append(label, text, colour, points, bold);
    g_string_append(label, "</td></tr>");
}

static void label_shape(Agnode_t *node, const Figure *figure, const Shape *shape)
{
    bool step = shape->kind == NODE_STEP;
    Colour muted = step ? COLOUR_STEP_MUTED : COLOUR_MUTED;
    g_auto(Caption) caption = caption_of_shape(figure, shape);
    g_autoptr(GString) label =
        g_string_new("<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\">");
    add_line(label, caption.title, step ? COLOUR_STEP_INK : COLOUR_INK, TITLE_POINTS, step);
    if (*caption.detail)
        add_line(label, caption.detail, muted, DETAIL_POINTS, false);
    guint marks = list_length(shape->actions);
    for (guint i = 0; i < MIN(marks, ACTIONS_SHOWN); i++) {
        const Action *action = shape->actions->pdata[i];
        g_autofree char *mark = g_strdup_printf("▲ %u %s", action->number, action->cure->action);
        add_line(label, mark, step ? COLOUR_STEP_MARK : COLOUR_WARNING, DETAIL_POINTS, true);
    }
    if (marks > ACTIONS_SHOWN) {
        g_autofree char *more = g_strdup_printf("and %u more", marks - ACTIONS_SHOWN);
        add_line(label, more, muted, DETAIL_POINTS, false);
    }
    set_markup(node, "label", g_string_append(label, "</table>")->str);
}

/* A step names each action that edits it, but stands out only if it is itself to go or to move. */
static bool stands_out(const Shape *shape)
{
    FOR_EACH (Action, action, shape->actions)
        if (shape->kind != NODE_STEP || action->cure->drops_steps || !action->subjects->len)
            return true;
    return false;
}

static void paint_shape(Agnode_t *node, const Shape *shape)
{
    bool step = shape->kind == NODE_STEP;
    Colour fill = shape->kind == NODE_FILE ? COLOUR_FILE : COLOUR_DATA;
    Colour line = step ? COLOUR_STEP : COLOUR_LINE;
    double width = ((const Node *)shape->nodes->pdata[0])->focused ? 3 : 1;
    if (stands_out(shape)) {
        fill = COLOUR_WARNING_FILL;
        line = COLOUR_WARNING;
        width += 1.2;
    }
    set(node, "shape", shape->kind == NODE_FILE ? "note" : "box");
    set(node, "style", step ? "filled,rounded" : "filled");
    set(node, "fillcolor", palette[step ? COLOUR_STEP : fill].value);
    set(node, "color", palette[line].value);
    set(node, "margin", step ? "0.18,0.11" : "0.12,0.05");
    drawing_set_real(node, "penwidth", width);
}

/* For programs that read the DOT. */
static void name_marks(Agnode_t *node, const Shape *shape)
{
    g_autoptr(GString) ids = g_string_new(NULL), rules = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Action, action, shape->actions)
        g_string_append_printf(ids, "%s%s", ids->len ? " " : "", action->id);
    FOR_EACH (Finding, finding, shape->findings)
        if (g_hash_table_add(seen, (void *)finding->rule))
            g_string_append_printf(rules, "%s%s", rules->len ? " " : "", finding->rule);
    set(node, "actions", ids->str);
    set(node, "findings", rules->str);
}

static Agnode_t *draw_shape(Agraph_t *parent, const Figure *figure, const Shape *shape)
{
    static const char *const kinds[] = {"task", "file", "dataset", "region"};
    g_autofree char *id = g_strdup_printf("n%u", shape->index);
    Agnode_t *node = agnode(parent, id, TRUE);
    set(node, "id", id);
    set(node, "kind", kinds[shape->kind]);
    set_formatted(node, "count", "%u", shape->nodes->len);
    label_shape(node, figure, shape);
    paint_shape(node, shape);
    set_tooltip(node, facts_of_shape(figure, shape));
    name_marks(node, shape);
    return node;
}

static Agraph_t *draw_frame(Agraph_t *graph, const Figure *figure, const FileFrame *frame)
{
    g_autofree char *name = g_strdup_printf("cluster_f%u", frame->index);
    g_auto(Caption) caption = caption_of_frame(figure, frame);
    g_autoptr(GString) label = g_string_new(NULL);
    label_append(label, caption.title, COLOUR_INK, TITLE_POINTS - 1, true);
    if (*caption.detail) {
        g_string_append(label, "  ");
        label_append(label, caption.detail, COLOUR_MUTED, TITLE_POINTS - 1, false);
    }
    g_autoptr(GString) tooltip = g_string_new(NULL);
    tooltip_append(tooltip, caption.title);

    Agraph_t *cluster = agsubg(graph, name, TRUE);
    set_formatted(cluster, "id", "f%u", frame->index);
    set_markup(cluster, "label", label->str);
    set(cluster, "tooltip", tooltip->str);
    set(cluster, "labelloc", "t");
    set(cluster, "style", "filled,rounded");
    set(cluster, "fillcolor", palette[COLOUR_FILE].value);
    set(cluster, "color", palette[COLOUR_FILE_LINE].value);
    set(cluster, "margin", "10");
    return cluster;
}

static void describe_transfer(Agedge_t *edge, const EdgeLoad *load)
{
    set_formatted(edge, "bytes", "%" PRId64, load->bytes);
    set_formatted(edge, "calls", "%" PRId64, load->calls);
    set_formatted(edge, "raw_requests", "%" PRId64, load->requests[TRACE_RAW].count);
    set_formatted(edge, "raw_bytes", "%" PRId64, load->requests[TRACE_RAW].bytes);
    set_formatted(edge, "metadata_requests", "%" PRId64, load->requests[TRACE_METADATA].count);
    set_formatted(edge, "metadata_bytes", "%" PRId64, load->requests[TRACE_METADATA].bytes);
    set_formatted(edge, "bandwidth", "%.0f", edge_load_bandwidth(load));
    set(edge, "estimate", load->shared ? "true" : "");
}

/* A ribbon that moves just what its data's node says it holds needs no label. */
static bool needs_label(const Drawing *drawing, const Arrow *arrow)
{
    const Shape *data = arrow->from->kind == NODE_STEP ? arrow->to : arrow->from;
    if (arrow->load.bytes == 0 || drawing->figure->arrows->len > LABELLED_ARROWS)
        return false;
    if (!drawing->ribbons || data->kind == NODE_STEP || data->kind == NODE_REGION)
        return true;
    return !g_str_equal(say_bytes(arrow->load.bytes).text, say_bytes(bytes_held(data->nodes)).text);
}

static void label_arrow(const Drawing *drawing, const Arrow *arrow)
{
    Agedge_t *edge = drawing->edges[arrow->index];
    g_autoptr(GString) label = g_string_new(NULL);
    /* A label lies on a ribbon. Graphviz puts it beside a line, which it takes to be thin. */
    if (drawing->ribbons)
        g_string_printf(label,
                        "<table cellborder=\"0\" cellspacing=\"0\" cellpadding=\"2\" "
                        "style=\"rounded\" bgcolor=\"%s\" color=\"%s\">",
                        palette[COLOUR_PAPER].value,
                        palette[colour_of_transfer(&arrow->load)].value);
    else
        g_string_printf(label, "<table border=\"0\" cellpadding=\"%d\">",
                        (int)(drawing->widths[arrow->index] / 2));
    add_line(label, say_bytes(arrow->load.bytes).text, COLOUR_MUTED, DETAIL_POINTS, false);
    set_markup(edge, drawing->ribbons ? "xlabel" : "label",
               g_string_append(label, "</table>")->str);
    if (drawing->ribbons)
        set(edge, "labeltooltip", agget(edge, "tooltip"));
}

/* Widths go with the root of the volume, and shrink together if they would crowd a node. */
static void choose_widths(Drawing *drawing)
{
    const Figure *figure = drawing->figure;
    g_autofree double *sides = g_new0(double, 2 * (size_t)figure->shapes->len);
    double largest = 1, busiest = 1;
    FOR_EACH (Arrow, arrow, figure->arrows) {
        double root = sqrt((double)MAX(arrow->load.bytes, 0));
        double *leaving = &sides[2 * arrow->from->index],
               *reaching = &sides[2 * arrow->to->index + 1];
        drawing->widths[arrow->index] = root;
        *leaving += root;
        *reaching += root;
        largest = MAX(largest, root);
        busiest = MAX(busiest, MAX(*leaving, *reaching));
    }
    double thickest = CLAMP(BUSIEST_SIDE * largest / busiest, THICKEST / 4, THICKEST);
    if (!drawing->ribbons)
        thickest /= 2;
    FOR_EACH (Arrow, arrow, figure->arrows)
        drawing->widths[arrow->index] =
            THINNEST + thickest * drawing->widths[arrow->index] / largest;
}

static void draw_arrow(Drawing *drawing, const Arrow *arrow)
{
    const EdgeLoad *load = &arrow->load;
    double width = drawing->widths[arrow->index];
    Agedge_t *edge = agedge(drawing->graph, drawing->nodes[arrow->from->index],
                            drawing->nodes[arrow->to->index], NULL, TRUE);
    drawing->edges[arrow->index] = edge;

    set_formatted(edge, "id", "e%u", arrow->index);
    set_formatted(edge, "minlen", "%u", arrow->to->column - arrow->from->column);
    set_formatted(edge, "weight", "%d", (int)width);
    set_formatted(edge, "color", "%s%s", palette[colour_of_transfer(load)].value, OPACITY);
    drawing_set_real(edge, "penwidth", width);
    /* Graphviz grows a head with its line, and a wide line needs next to none. */
    drawing_set_real(edge, "arrowsize", 0.6 / width);
    set_tooltip(edge, facts_of_arrow(arrow));
    if (arrow->kind != EDGE_SEQUEL)
        describe_transfer(edge, load);
    if (arrow->kind != EDGE_DATA)
        set(edge, "style", arrow->kind == EDGE_SEQUEL ? "dashed" : "dotted");
    else if (needs_label(drawing, arrow))
        label_arrow(drawing, arrow);
}

static void set_defaults(const Drawing *drawing)
{
    static const char font[] = "Helvetica,Arial,Liberation Sans,DejaVu Sans,sans-serif";
    Agraph_t *graph = drawing->graph;
    agattr(graph, AGNODE, "fontname", font);
    agattr(graph, AGEDGE, "fontname", font);
    set(graph, "fontname", font);
    set(graph, "rankdir", "LR");
    set(graph, "ranksep", "0.5");
    set(graph, "nodesep", "0.14");
    set(graph, "pad", "0.3");
    set(graph, "bgcolor", palette[COLOUR_PAPER].value);
    set(graph, "outputorder", "edgesfirst");
    set(graph, "labelloc", "b");
    g_autofree char *legend = legend_of(drawing->figure);
    set_markup(graph, "label", legend);
}

/* Graphviz starts from the order of creation, upwards. This has names and addresses run down. */
static int by_column_and_upwards(const void *first, const void *second)
{
    const Shape *a = *(Shape *const *)first, *b = *(Shape *const *)second;
    const Node *in_a = a->nodes->pdata[0], *in_b = b->nodes->pdata[0];
    if (a->column != b->column)
        return COMPARE(a->column, b->column);
    if (a->frame != b->frame)
        return COMPARE(b->frame ? b->frame->index + 1 : 0, a->frame ? a->frame->index + 1 : 0);
    if (in_a->start != in_b->start)
        return COMPARE(in_b->start, in_a->start);
    return COMPARE(b->index, a->index);
}

Drawing *drawing_new(const Figure *figure, bool ribbons)
{
    Drawing *drawing = g_new(Drawing, 1);
    *drawing = (Drawing){.figure = figure,
                         .ribbons = ribbons,
                         .graph = agopen("workflow", Agdirected, NULL),
                         .clusters = g_new(Agraph_t *, figure->frames->len),
                         .nodes = g_new(Agnode_t *, figure->shapes->len),
                         .edges = g_new(Agedge_t *, figure->arrows->len),
                         .widths = g_new(double, figure->arrows->len)};
    set_defaults(drawing);
    FOR_EACH (FileFrame, frame, figure->frames)
        drawing->clusters[frame->index] = draw_frame(drawing->graph, figure, frame);
    g_autoptr(GPtrArray) shapes = g_ptr_array_new();
    g_ptr_array_extend(shapes, figure->shapes, NULL, NULL);
    g_ptr_array_sort(shapes, by_column_and_upwards);
    FOR_EACH (Shape, shape, shapes) {
        Agraph_t *parent = shape->frame ? drawing->clusters[shape->frame->index] : drawing->graph;
        drawing->nodes[shape->index] = draw_shape(parent, figure, shape);
    }
    choose_widths(drawing);
    FOR_EACH (Arrow, arrow, figure->arrows)
        draw_arrow(drawing, arrow);
    return drawing;
}

void drawing_free(Drawing *drawing)
{
    agclose(drawing->graph);
    g_free(drawing->clusters);
    g_free(drawing->nodes);
    g_free(drawing->edges);
    g_free(drawing->widths);
    g_free(drawing);
}
