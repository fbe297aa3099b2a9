/* The legend is the graph's label, so that programs that read the DOT meet no nodes but ours. */
#include "viz/style.h"

enum { POINTS = 10 };

static void add_words(GString *legend, const char *words, Colour colour)
{
    g_string_append(legend, "<td>");
    label_append(legend, words, colour, POINTS, false);
    g_string_append(legend, "</td>");
}

static void add_gap(GString *legend)
{
    g_string_append(legend, "<td width=\"10\"></td>");
}

static void add_sample(GString *legend, const char *words, Colour ink, Colour fill, Colour line)
{
    g_string_append_printf(legend,
                           "<td border=\"1\" bgcolor=\"%s\" color=\"%s\" cellpadding=\"3\">",
                           palette[fill].value, palette[line].value);
    label_append(legend, words, ink, POINTS, false);
    g_string_append(legend, "</td>");
}

static void add_shapes(GString *legend, const Figure *figure)
{
    bool kinds[NODE_REGION + 1] = {0}, marked = false;
    FOR_EACH (Shape, shape, figure->shapes) {
        kinds[shape->kind] = true;
        marked = marked || shape->actions;
    }
    add_sample(legend, " step ", COLOUR_STEP_INK, COLOUR_STEP, COLOUR_STEP);
    if (kinds[NODE_FILE] || figure->frames->len)
        add_sample(legend, " file ", COLOUR_INK, COLOUR_FILE, COLOUR_FILE_LINE);
    if (kinds[NODE_DATASET])
        add_sample(legend, " dataset ", COLOUR_INK, COLOUR_DATA, COLOUR_LINE);
    if (kinds[NODE_REGION])
        add_sample(legend, " region ", COLOUR_INK, COLOUR_DATA, COLOUR_LINE);
    if (marked)
        add_sample(legend, " ▲ action ", COLOUR_WARNING, COLOUR_WARNING_FILL, COLOUR_WARNING);
}

static void add_arrows(GString *legend, const Figure *figure)
{
    bool kinds[EDGE_SEQUEL + 1] = {0};
    FOR_EACH (Arrow, arrow, figure->arrows)
        kinds[arrow->kind] = true;
    add_words(legend, "Data flows to the right  ·  width shows volume", COLOUR_MUTED);
    if (kinds[EDGE_OPENING])
        add_words(legend, " ·  dotted: metadata only", COLOUR_MUTED);
    if (kinds[EDGE_SEQUEL])
        add_words(legend, " ·  dashed: the step goes on", COLOUR_MUTED);
}

static void add_bandwidths(GString *legend)
{
    static const char *const steps[] = {"< 1 MiB/s", "1–10", "10–100", "100–1,024", "> 1 GiB/s"};
    add_words(legend, "Bandwidth", COLOUR_MUTED);
    for (Colour colour = COLOUR_SLOWEST; colour <= COLOUR_FASTEST; colour++) {
        g_string_append(legend, "<td>");
        label_append(legend, "■ ", colour, POINTS + 2, false);
        label_append(legend, steps[colour - COLOUR_SLOWEST], COLOUR_MUTED, POINTS, false);
        g_string_append(legend, "</td>");
    }
}

char *legend_of(const Figure *figure)
{
    static const char row[] =
        "<tr><td><table border=\"0\" cellspacing=\"4\" cellpadding=\"1\"><tr>";
    static const char row_end[] = "</tr></table></td></tr>";
    GString *legend = g_string_new("<table border=\"0\" cellspacing=\"0\" cellpadding=\"0\">"
                                   "<tr><td height=\"14\"></td></tr>");
    g_string_append(legend, row);
    add_shapes(legend, figure);
    add_gap(legend);
    add_arrows(legend, figure);
    g_string_append(legend, row_end);
    g_string_append(legend, row);
    add_bandwidths(legend);
    g_string_append(legend, row_end);
    return g_string_free(g_string_append(legend, "</table>"), FALSE);
}
