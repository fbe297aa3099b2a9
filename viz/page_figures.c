/* What each shape and arrow of the page's pictures stands for. */
#include "viz/page.h"

#include "model/wording.h"
#include "viz/caption.h"
#include "viz/style.h"

static json_t *shape_entry(const Page *page, const Figure *figure, const Shape *shape)
{
    static const char *const kinds[] = {"step", "file", "dataset", "region"};
    g_auto(Caption) caption = caption_of_shape(figure, shape);
    json_t *entry =
        json_pack("{ss so so so si si si}", "holds", kinds[shape->kind], "title",
                  text_json(caption.title), "detail", text_json(caption.detail), "facts",
                  facts_of_shape(figure, shape), "count", shape->nodes->len, "column",
                  shape->column, "frame", shape->frame ? (int)shape->frame->index : -1);
    g_autoptr(GPtrArray) steps = members_of(shape->nodes, NODE_STEP);
    g_autoptr(GPtrArray) files = members_of(shape->nodes, NODE_FILE);
    g_autoptr(GPtrArray) datasets = members_of(shape->nodes, NODE_DATASET);
    return with_members(entry, page, steps, files, datasets);
}

static json_t *figure_entry(const Page *page, const Figure *figure)
{
    json_t *shapes = json_array(), *arrows = json_array();
    FOR_EACH (Shape, shape, figure->shapes)
        json_array_append_new(shapes, shape_entry(page, figure, shape));
    FOR_EACH (Arrow, arrow, figure->arrows)
        json_array_append_new(
            arrows, json_pack("{si si sb so}", "from", arrow->from->index, "to", arrow->to->index,
                              "carries", arrow->kind == EDGE_DATA, "facts", facts_of_arrow(arrow)));
    return json_pack("{ss so so}", "level", level_names[figure->graph->level], "shapes", shapes,
                     "arrows", arrows);
}

void page_add_figures(const Page *page, const GPtrArray *figures, json_t *data)
{
    json_t *entries = json_array(), *names = json_object();
    FOR_EACH (Figure, figure, figures)
        json_array_append_new(entries, figure_entry(page, figure));
    for (Colour colour = 0; colour < COLOUR_COUNT; colour++)
        json_object_set_new(names, palette[colour].value, json_string(palette[colour].name));
    json_object_update_new(data, json_pack("{so so}", "figures", entries, "palette", names));
}
