#include "viz/draw.h"

#include "model/wording.h"
#include "viz/caption.h"
#include "viz/style.h"

#include <inttypes.h>
#include <math.h>

enum { TITLE_POINTS = 13, DETAIL_POINTS = 10, RULES_SHOWN = 3, LABELLED_ARROWS = 100 };

static const double THINNEST = 1.0, THICKEST = 13.0;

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

static void set_real(void *object, const char *name, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    set(object, name, g_ascii_formatd(text, sizeof text, "%.2f", value));
}

static void set_label(void *object, const char *markup)
{
    set(object, "label", agstrdup_html(agraphof(object), (char *)markup));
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

/* One finding of each rule, the warnings first. */
static GPtrArray *rules_of(const Shape *shape)
{
    GPtrArray *rules = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int severity = SEVERITY_WARNING; severity >= SEVERITY_NOTE; severity--)
        FOR_EACH (Finding, finding, shape->findings)
            if ((int)finding->severity == severity && g_hash_table_add(seen, (void *)finding->rule))
                g_ptr_array_add(rules, finding);
    return rules;
}

static void label_shape(Agnode_t *node, const Figure *figure, const Shape *shape,
                        const GPtrArray *rules)
{
    bool task = shape->kind == NODE_TASK;
    Colour muted = task ? COLOUR_TASK_MUTED : COLOUR_MUTED;
    g_auto(Caption) caption = caption_of_shape(figure, shape);
    g_autoptr(GString) label =
        g_string_new("<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\">");
    add_line(label, caption.title, task ? COLOUR_TASK_INK : COLOUR_INK, TITLE_POINTS, task);
    if (*caption.detail)
        add_line(label, caption.detail, muted, DETAIL_POINTS, false);
    for (guint i = 0; i < MIN(rules->len, RULES_SHOWN); i++) {
        const Finding *finding = rules->pdata[i];
        bool warning = finding->severity == SEVERITY_WARNING;
        Colour colour = warning ? COLOUR_WARNING : COLOUR_NOTE;
        if (task)
            colour = warning ? COLOUR_TASK_MARK : muted;
        g_autofree char *mark =
            g_strconcat(severity_sign(finding->severity), " ", finding->rule, NULL);
        add_line(label, mark, colour, DETAIL_POINTS, warning);
    }
    if (rules->len > RULES_SHOWN) {
        g_autofree char *more = g_strdup_printf("and %u more", rules->len - RULES_SHOWN);
        add_line(label, more, muted, DETAIL_POINTS, false);
    }
    set_label(node, g_string_append(label, "</table>")->str);
}

static void paint_shape(Agnode_t *node, const Shape *shape, const Finding *worst)
{
    bool task = shape->kind == NODE_TASK;
    Colour fill = shape->kind == NODE_FILE ? COLOUR_FILE : COLOUR_DATA;
    Colour line = task ? COLOUR_TASK : COLOUR_LINE;
    double width = ((const Node *)shape->nodes->pdata[0])->focused ? 3 : 1;
    const char *style = task ? "filled,rounded" : "filled";
    if (worst && worst->severity == SEVERITY_WARNING) {
        fill = COLOUR_WARNING_FILL;
        line = COLOUR_WARNING;
        width += 1.2;
    } else if (worst && !task) {
        fill = COLOUR_NOTE_FILL;
        line = COLOUR_NOTE;
        style = "filled,dashed";
    }
    set(node, "shape", shape->kind == NODE_FILE ? "note" : "box");
    set(node, "style", style);
    set(node, "fillcolor", palette[task ? COLOUR_TASK : fill].value);
    set(node, "color", palette[line].value);
    set(node, "margin", task ? "0.18,0.11" : "0.12,0.05");
    set_real(node, "penwidth", width);
}

static Agnode_t *draw_shape(Agraph_t *parent, const Figure *figure, const Shape *shape)
{
    static const char *const kinds[] = {"task", "file", "dataset", "region"};
    g_autofree char *id = g_strdup_printf("n%u", shape->index);
    g_autoptr(GPtrArray) rules = rules_of(shape);
    Agnode_t *node = agnode(parent, id, TRUE);
    set(node, "id", id);
    set(node, "kind", kinds[shape->kind]);
    set_formatted(node, "count", "%u", shape->nodes->len);
    label_shape(node, figure, shape, rules);
    paint_shape(node, shape, rules->len ? rules->pdata[0] : NULL);
    set_tooltip(node, facts_of_shape(figure, shape));

    g_autoptr(GString) names = g_string_new(NULL);
    FOR_EACH (Finding, finding, rules)
        g_string_append_printf(names, "%s%s", names->len ? " " : "", finding->rule);
    set(node, "findings", names->str);
    return node;
}

static Agraph_t *draw_frame(Agraph_t *graph, const Figure *figure, const Frame *frame)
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
    set_label(cluster, label->str);
    set(cluster, "tooltip", tooltip->str);
    set(cluster, "labelloc", "t");
    set(cluster, "style", "filled,rounded");
    set(cluster, "fillcolor", palette[COLOUR_FILE].value);
    set(cluster, "color", palette[COLOUR_FILE_LINE].value);
    set(cluster, "margin", "10");
    return cluster;
}

static void describe_transfer(Agedge_t *edge, const Transfer *transfer)
{
    set_formatted(edge, "bytes", "%" PRId64, transfer->bytes);
    set_formatted(edge, "calls", "%" PRId64, transfer->calls);
    set_formatted(edge, "raw_requests", "%" PRId64, transfer->requests[TRACE_RAW].count);
    set_formatted(edge, "raw_bytes", "%" PRId64, transfer->requests[TRACE_RAW].bytes);
    set_formatted(edge, "metadata_requests", "%" PRId64, transfer->requests[TRACE_METADATA].count);
    set_formatted(edge, "metadata_bytes", "%" PRId64, transfer->requests[TRACE_METADATA].bytes);
    set_formatted(edge, "bandwidth", "%.0f", transfer_bandwidth(transfer));
    set(edge, "estimate", transfer->shared ? "true" : "");
}

static void draw_arrow(Agedge_t *edge, const Arrow *arrow, int64_t largest, bool labelled)
{
    const Transfer *transfer = &arrow->transfer;
    double width = THINNEST + (THICKEST - THINNEST) * sqrt((double)transfer->bytes / largest);
    set_formatted(edge, "id", "e%u", arrow->index);
    set_real(edge, "penwidth", width);
    /* Graphviz grows a head with its line, and a wide line needs next to none. */
    set_real(edge, "arrowsize", 0.55 / sqrt(width));
    set(edge, "color", palette[colour_of_transfer(transfer)].value);
    set_tooltip(edge, facts_of_arrow(arrow));
    if (arrow->kind != EDGE_SEQUEL)
        describe_transfer(edge, transfer);
    if (arrow->kind != EDGE_DATA) {
        set(edge, "style", arrow->kind == EDGE_SEQUEL ? "dashed" : "dotted");
    } else if (labelled && transfer->bytes > 0) {
        /* The padding keeps the words clear of a wide line. */
        g_autoptr(GString) label = g_string_new(NULL);
        g_string_printf(label, "<table border=\"0\" cellspacing=\"0\" cellpadding=\"%d\">",
                        (int)(width / 2));
        add_line(label, say_bytes(transfer->bytes).text, COLOUR_MUTED, DETAIL_POINTS, false);
        set_label(edge, g_string_append(label, "</table>")->str);
        set(edge, "labeltooltip", agget(edge, "tooltip"));
    }
}

static void set_defaults(Agraph_t *graph, const Figure *figure)
{
    static const char font[] = "Helvetica";
    agattr(graph, AGNODE, "fontname", font);
    agattr(graph, AGEDGE, "fontname", font);
    set(graph, "fontname", font);
    set(graph, "rankdir", "LR");
    set(graph, "ranksep", figure->arrows->len > LABELLED_ARROWS ? "1.2" : "0.45");
    set(graph, "nodesep", "0.16");
    set(graph, "pad", "0.2");
    set(graph, "bgcolor", palette[COLOUR_PAPER].value);
    set(graph, "outputorder", "edgesfirst");
    set(graph, "labelloc", "b");
    g_autofree char *legend = legend_of(figure);
    set_label(graph, legend);
}

Agraph_t *figure_draw(const Figure *figure)
{
    Agraph_t *graph = agopen("workflow", Agdirected, NULL);
    g_autofree Agraph_t **clusters = g_new(Agraph_t *, figure->frames->len);
    g_autofree Agnode_t **nodes = g_new(Agnode_t *, figure->shapes->len);
    set_defaults(graph, figure);
    FOR_EACH (Frame, frame, figure->frames)
        clusters[frame->index] = draw_frame(graph, figure, frame);
    FOR_EACH (Shape, shape, figure->shapes) {
        Agraph_t *parent = shape->frame ? clusters[shape->frame->index] : graph;
        nodes[shape->index] = draw_shape(parent, figure, shape);
    }

    int64_t largest = 1;
    FOR_EACH (Arrow, arrow, figure->arrows)
        largest = MAX(largest, arrow->transfer.bytes);
    FOR_EACH (Arrow, arrow, figure->arrows) {
        Agedge_t *edge =
            agedge(graph, nodes[arrow->from->index], nodes[arrow->to->index], NULL, TRUE);
        draw_arrow(edge, arrow, largest, figure->arrows->len <= LABELLED_ARROWS);
    }
    return graph;
}
