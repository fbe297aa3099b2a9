/* Graphviz loads its plugins, with Pango and Cairo, only here: other commands do not pay for them.
 */
#include "viz/draw.h"

#include "model/progress.h"

#include <graphviz/gvc.h>
#include <stdio.h>
#include <stdlib.h>

/* Graphviz keeps global state that does not survive a second context, so there is one. */
static GVC_t *context(void)
{
    static GVC_t *shared;
    if (!shared)
        shared = gvContext();
    return shared;
}

static bool write_graph(Agraph_t *graph, const char *format, FILE *stream)
{
    if (g_str_equal(format, "dot"))
        return agwrite(graph, stream) == 0;
    if (g_str_equal(format, "png"))
        agsafeset(graph, "dpi", "144", "");
    progress_show("Laying out the graph", 0, 0);
    bool done = gvLayout(context(), graph, "dot") == 0;
    if (done) {
        done = gvRender(context(), graph, format, stream) == 0;
        gvFreeLayout(context(), graph);
    }
    progress_clear();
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
    Agraph_t *graph = figure_draw(figure);
    bool done = stream && write_graph(graph, format, stream);
    agclose(graph);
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
