#include "viz/html.h"

#include "model/wording.h"
#include "viz/build.h"
#include "viz/draw.h"
#include "viz/page.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_PAGE_BYTES = 9000000,
    MOST_ROWS = 20000,
    FEWEST_ROWS = 100,
    FOLD_ABOVE = 24, /* lower than on paper, because a click unfolds */
    UNFOLDED_NODES = 150,
    UNFOLDED_EDGES = 400
};

/* viz/web as one page, from embed.cmake. */
extern const char page_template[];
static const char content_mark[] = "<!-- content -->";

static json_t *page_data(const Analysis *analysis, const GPtrArray *figures,
                         const Stretches *survey, guint limit)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) mentions = count_mentions(analysis->findings);
    Page page = {.analysis = analysis,
                 .workflow = analysis->workflow,
                 .limit = limit,
                 .listed = listed,
                 .mentions = mentions,
                 .strings = json_array(),
                 .string_places = places};
    page_choose_rows(&page);

    json_t *data = json_pack("{ss so so}", "version", DAYU_VERSION, "root",
                             text_json(analysis->workflow->root), "strings", page.strings);
    page_add_advice(&page, data);
    page_add_tables(&page, data);
    page_add_figures(&page, figures, data);
    page_add_maps(&page, survey, data);
    g_ptr_array_unref(page.steps);
    g_ptr_array_unref(page.files);
    g_ptr_array_unref(page.datasets);
    return data;
}

/* Without a '<', no name can end the script element that the data sits in. */
static int append_json(const char *text, size_t size, void *content)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            g_string_append(content, "\\u003c");
        else
            g_string_append_c(content, text[i]);
    }
    return 0;
}

static void append_data(GString *content, const Analysis *analysis, const GPtrArray *figures)
{
    Stretches *survey = page_survey(analysis->lineage);
    g_string_append(content, "<script type=\"application/json\" id=\"data\">");
    size_t start = content->len;
    for (guint limit = MOST_ROWS; limit >= FEWEST_ROWS; limit = limit * 2 / 3) {
        json_t *data = page_data(analysis, figures, survey, limit);
        json_dump_callback(data, append_json, g_string_truncate(content, start),
                           JSON_COMPACT | JSON_REAL_PRECISION(9));
        json_decref(data);
        if (content->len <= MAX_PAGE_BYTES)
            break;
    }
    g_string_append(content, "</script>");
    page_survey_free(analysis->workflow, survey);
}

static bool append_figure(GString *content, const Figure *figure, GError **error)
{
    g_autoptr(GString) picture = figure_render(figure, "svg", error);
    if (!picture)
        return false;
    const char *element = strstr(picture->str, "<svg");
    g_string_append_printf(content, "<template class=\"figure\">%s</template>\n",
                           element ? element : "");
    return true;
}

static void add_figures(GPtrArray *figures, const Graph *graph)
{
    FoldOptions options = {.grouping = GROUP_NONE, .fold_above = FOLD_ABOVE};
    Figure *figure = figure_fold(graph, &options);
    g_ptr_array_add(figures, figure);
    if (figure->nodes > figure->shapes->len && figure->nodes <= UNFOLDED_NODES &&
        graph->edges->len <= UNFOLDED_EDGES) {
        options.fold_above = G_MAXUINT;
        g_ptr_array_add(figures, figure_fold(graph, &options));
    }
}

bool html_write(const Analysis *analysis, FILE *output, GError **error)
{
    g_autoptr(GPtrArray) graphs = g_ptr_array_new_with_free_func((GDestroyNotify)graph_free);
    g_autoptr(GPtrArray) figures = g_ptr_array_new_with_free_func((GDestroyNotify)figure_free);
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        /* A level with too many nodes to build is left out of the page. */
        GraphOptions options = {.level = level};
        Graph *graph = graph_build(analysis, &options, NULL);
        if (graph) {
            g_ptr_array_add(graphs, graph);
            add_figures(figures, graph);
        }
    }
    g_autoptr(GString) content = g_string_new(NULL);
    FOR_EACH (Figure, figure, figures)
        if (!append_figure(content, figure, error))
            return false;
    append_data(content, analysis, figures);

    const char *mark = strstr(page_template, content_mark);
    fwrite(page_template, 1, mark - page_template, output);
    fwrite(content->str, 1, content->len, output);
    fputs(mark + strlen(content_mark), output);
    return true;
}
