/* Graphviz loads its plugins, with Pango and Cairo, only here: other commands do not pay for them.
 */
#include "viz/draw.h"

#include "base/installation.h"
#include "base/progress.h"
#include "viz/ribbons.h"

#include <graphviz/gvc.h>
#include <stdio.h>
#include <stdlib.h>

/* The paths that are built into carried libraries lead to an environment that may be gone. */
static void use_carried(const char *variable, const char *part)
{
    g_autofree char *path = carried_path(part);
    if (path)
        g_setenv(variable, path, TRUE);
}

/* Graphviz keeps global state that does not survive a second context, so there is one. */
static GVC_t *context(void)
{
    static GVC_t *shared;
    if (!shared) {
        use_carried("GVBINDIR", "lib/graphviz");
        use_carried("FONTCONFIG_PATH", "fonts");
        use_carried("FONTCONFIG_FILE", "fonts/fonts.conf");
        shared = gvContext();
    }
    return shared;
}

static bool lay_out(const Drawing *drawing)
{
    Agraph_t *graph = drawing->graph;
    /* The first layout only measures the labels, so it need not try hard. */
    agsafeset(graph, "mclimit", "0.01", "");
    agsafeset(graph, "nslimit", "0.01", "");
    if (gvLayout(context(), graph, "dot") != 0)
        return false;
    ribbons_size_nodes(drawing);
    gvFreeLayout(context(), graph);

    agsafeset(graph, "mclimit", "1", "");
    agsafeset(graph, "nslimit", "20", "");
    if (gvLayout(context(), graph, "dot") != 0)
        return false;
    ribbons_route(drawing);
    ribbons_place_labels(drawing);
    return true;
}

static bool write_figure(const Figure *figure, const char *format, FILE *stream)
{
    bool picture = !g_str_equal(format, "dot");
    g_autoptr(Drawing) drawing = drawing_new(figure, picture);
    if (!picture)
        return agwrite(drawing->graph, stream) == 0;
    if (g_str_equal(format, "png"))
        agsafeset(drawing->graph, "dpi", "144", "");
    progress_show("Laying out the graph", 0, 0);
    bool done = lay_out(drawing);
    if (done) {
        done = gvRender(context(), drawing->graph, format, stream) == 0;
        gvFreeLayout(context(), drawing->graph);
    }
    progress_clear();
    return done;
}

bool can_render(const char *format)
{
    agseterr(AGMAX);
    Agraph_t *graph = agmemread("digraph { task -> data }");
    FILE *stream = fopen("/dev/null", "w");
    bool done = graph && stream && gvLayout(context(), graph, "dot") == 0;
    if (done) {
        done = gvRender(context(), graph, format, stream) == 0;
        gvFreeLayout(context(), graph);
    }
    if (graph)
        agclose(graph);
    if (stream)
        fclose(stream);
    return done;
}

GString *figure_render(const Figure *figure, const char *format, GError **error)
{
    /* A PDF holds a date. The run's own keeps the output the same for the same trace. */
    g_autofree char *date =
        g_strdup_printf("%" G_GINT64_FORMAT, MAX(figure->graph->workflow->wall, 0) / TIME_SECOND);
    g_setenv("SOURCE_DATE_EPOCH", date, FALSE);
    agseterr(AGMAX); /* its messages are kept for aglasterr() */

    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    bool done = stream && write_figure(figure, format, stream);
    if (stream)
        fclose(stream);

    GString *output = done && size ? g_string_new_len(bytes, (gssize)size) : NULL;
    free(bytes);
    if (!output) {
        char *cause = aglasterr();
        g_set_error(error, DAYU_ERROR, 0,
                    "Graphviz could not draw the graph as %s (%s); `graph --format dot` needs none "
                    "of its plugins",
                    format, cause ? g_strstrip(cause) : "no cause given");
        free(cause);
    }
    return output;
}
