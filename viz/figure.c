/* Nodes with the same key become one shape. Every key holds the rank, or else stands for all the
 * ranks of a range, so folding makes no cycle. Keys grow coarser until the figure is legible. */
#include "viz/figure.h"

#include "model/wording.h"

#include <string.h>

typedef enum {
    FOLD_NOTHING,
    FOLD_STAGES,   /* a stage's steps; files that differ in numbers and have the same readers */
    FOLD_NUMBERS,  /* also stages and datasets that differ in numbers, whoever reads them */
    FOLD_DATASETS, /* all the datasets of like files */
    FOLD_WRITERS,  /* all that like stages wrote */
    FOLD_RANKS     /* all that is of one rank */
} Coarseness;

enum {
    TIME_SLOTS = 8,
    CHAIN_STEPS = 16,     /* a longer chain of steps loses its middle... */
    CHAIN_END_STEPS = 3,  /* ...but for so many at each end */
    SHAPES_PER_NODE = 2,  /* of fold_above, that are borne before coarser keys hide names */
    ARROWS_PER_SHAPE = 4, /* likewise; layout time follows the arrows */
};

typedef struct {
    const Graph *graph;
    const FoldOptions *options;
    Coarseness coarseness;
    guint first_elided, last_elided; /* ranks; first > last: none */
    guint64 *readers;                /* by node: a bit for each stage that reads it */
    GHashTable *patterns;            /* a name's address -> its pattern */
} Folder;

static const char *pattern_of(const Folder *folder, const char *name)
{
    char *pattern = g_hash_table_lookup(folder->patterns, name);
    if (!pattern) {
        pattern = name_pattern(name);
        g_hash_table_insert(folder->patterns, (void *)name, pattern);
    }
    return pattern;
}

static char *group_of(const Folder *folder, const Node *node)
{
    if (!node->phase)
        return NULL;
    const Step *step = node->phase->step;
    if (folder->options->grouping == GROUP_HOST && list_length(step->processes)) {
        const Process *first = step->processes->pdata[0];
        FOR_EACH (Process, process, step->processes)
            if (g_strcmp0(process->host, first->host) != 0)
                return g_strdup("several hosts");
        return g_strdup(first->host);
    }
    if (folder->options->grouping == GROUP_TIME) {
        Time interval = folder->options->interval;
        if (!interval)
            interval = folder->graph->workflow->duration / TIME_SLOTS + 1;
        Time start = node->phase->began / interval * interval;
        return g_strdup_printf("%s to %s", say_seconds(time_seconds(start)).text,
                               say_seconds(time_seconds(start + interval)).text);
    }
    return NULL;
}

static void key_number(GString *key, guint64 number)
{
    for (; number; number >>= 4)
        g_string_append_c(key, (char)('a' + (number & 15)));
    g_string_append_c(key, ' ');
}

static void key_text(GString *key, const char *text)
{
    key_number(key, text ? strlen(text) + 1 : 0);
    g_string_append(key, text ? text : "");
}

/* All of a step's key, and the part of a data node's that picks its frame. */
static void key_outline(const Folder *folder, const Node *node, GString *key)
{
    Coarseness coarseness = folder->coarseness;
    const char *stage = node->phase ? node->phase->step->stage->name : "";
    key_number(key, node->rank);
    if (coarseness == FOLD_NOTHING) {
        key_number(key, node->place.file ? node->place.file->index : node->index);
        key_number(key, node->era);
        return;
    }
    /* A writing that nobody read must not seem to feed the readers of an earlier one. */
    key_number(key, node->era && !folder->readers[node->index]);
    if (coarseness == FOLD_RANKS)
        return;
    g_autofree char *group = group_of(folder, node);
    key_text(key, group);
    if (node->place.file && coarseness < FOLD_WRITERS)
        key_text(key, pattern_of(folder, node->place.file->path));
    else
        key_text(key, coarseness == FOLD_STAGES ? stage : pattern_of(folder, stage));
}

/* Nodes with unlike actions stay apart, so that a mark is true of all that a shape holds. */
static guint64 marks_of(const Folder *folder, const Node *node)
{
    guint64 marks = 0;
    FOR_EACH (Action, action, node->actions)
        marks |= (guint64)1 << (folder->coarseness == FOLD_RANKS ? 0 : MIN(action->number, 63));
    return marks;
}

static void key_detail(const Folder *folder, const Node *node, GString *key)
{
    const Place *place = &node->place;
    if (folder->coarseness == FOLD_NOTHING) {
        key_number(key, node->index);
        return;
    }
    key_number(key, place->kind);
    key_number(key, place->metadata);
    key_number(key, node->focused);
    key_number(key, marks_of(folder, node));
    const char *name = place->dataset ? place->dataset->name : NULL;
    if (folder->coarseness == FOLD_STAGES) {
        key_text(key, name);
        key_number(key, folder->readers[node->index]);
    } else if (folder->coarseness == FOLD_NUMBERS && name) {
        key_text(key, pattern_of(folder, name));
    }
}

static bool is_framed(const Node *node)
{
    return node->place.kind == NODE_DATASET || node->place.kind == NODE_REGION;
}

static FileFrame *frame_for(Figure *figure, GHashTable *frames, const GString *key)
{
    FileFrame *frame = g_hash_table_lookup(frames, key->str);
    if (!frame) {
        frame = g_new(FileFrame, 1);
        *frame = (FileFrame){figure->frames->len, g_ptr_array_new()};
        g_ptr_array_add(figure->frames, frame);
        g_hash_table_insert(frames, g_strdup(key->str), frame);
    }
    return frame;
}

static Shape *add_shape(const Folder *folder, Figure *figure, const Node *node, bool elided)
{
    Shape *shape = g_new0(Shape, 1);
    shape->index = figure->shapes->len;
    shape->kind = elided ? NODE_STEP : node->place.kind;
    shape->nodes = g_ptr_array_new();
    shape->elided = elided;
    if (!elided && folder->coarseness != FOLD_RANKS)
        shape->group = group_of(folder, node);
    g_ptr_array_add(figure->shapes, shape);
    return shape;
}

/* Returns the shape of each node, by index. */
static Shape **add_shapes(const Folder *folder, Figure *figure)
{
    Shape **shape_of = g_new0(Shape *, folder->graph->nodes->len);
    g_autoptr(GHashTable) shapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    FOR_EACH (Node, node, folder->graph->nodes) {
        if (node->hidden)
            continue;
        bool elided = node->rank >= folder->first_elided && node->rank <= folder->last_elided;
        FileFrame *frame = NULL;
        g_string_truncate(key, 0);
        if (!elided) {
            key_outline(folder, node, key);
            frame = is_framed(node) ? frame_for(figure, frames, key) : NULL;
            key_detail(folder, node, key);
        }
        Shape *shape = g_hash_table_lookup(shapes, key->str);
        if (!shape) {
            shape = add_shape(folder, figure, node, elided);
            shape->frame = frame;
            g_hash_table_insert(shapes, g_strdup(key->str), shape);
        }
        if (frame)
            g_ptr_array_add(frame->nodes, node);
        g_ptr_array_add(shape->nodes, node);
        shape_of[node->index] = shape;
        figure->nodes++;
    }
    return shape_of;
}

static void add_arrows(Figure *figure, Shape *const *shape_of)
{
    g_autoptr(GHashTable) arrows = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    FOR_EACH (Edge, edge, figure->graph->edges) {
        Shape *from = shape_of[edge->from->index], *to = shape_of[edge->to->index];
        if (!from || !to || from == to)
            continue;
        gint64 ends = (gint64)from->index * figure->shapes->len + to->index;
        Arrow *arrow = g_hash_table_lookup(arrows, &ends);
        if (!arrow) {
            arrow = g_new(Arrow, 1);
            *arrow = (Arrow){figure->arrows->len, from, to, .kind = edge->kind};
            g_ptr_array_add(figure->arrows, arrow);
            g_hash_table_insert(arrows, g_memdup2(&ends, sizeof ends), arrow);
        }
        if (edge->kind == EDGE_DATA)
            arrow->kind = EDGE_DATA;
        arrow->edges++;
        edge_load_add(&arrow->load, &edge->load);
    }
}

static int compare_actions(const void *first, const void *second)
{
    return COMPARE((*(Action *const *)first)->number, (*(Action *const *)second)->number);
}

static void gather_marks(Shape *shape)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (Node, node, shape->nodes) {
        FOR_EACH (Finding, finding, node->findings)
            if (g_hash_table_add(seen, finding))
                list_add(&shape->findings, finding);
        FOR_EACH (Action, action, node->actions)
            if (g_hash_table_add(seen, action))
                list_add(&shape->actions, action);
    }
    if (shape->actions)
        g_ptr_array_sort(shape->actions, compare_actions);
}

static Figure *fold(const Folder *folder)
{
    Figure *figure = g_new0(Figure, 1);
    figure->graph = folder->graph;
    figure->shapes = g_ptr_array_new_with_free_func(g_free);
    figure->frames = g_ptr_array_new_with_free_func(g_free);
    figure->arrows = g_ptr_array_new_with_free_func(g_free);
    g_autofree Shape **shape_of = add_shapes(folder, figure);
    add_arrows(figure, shape_of);
    return figure;
}

/* Folding by rank does not shorten a loop of a thousand rounds, so its middle becomes one shape. */
static void elide_long_chain(Folder *folder)
{
    guint highest = 0;
    FOR_EACH (Node, node, folder->graph->nodes)
        highest = MAX(highest, node->rank);
    g_autofree bool *taken = g_new0(bool, highest + 1);
    FOR_EACH (Node, node, folder->graph->nodes)
        taken[node->rank] |= !node->hidden && node->place.kind == NODE_STEP;
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint rank = 0; rank <= highest; rank++)
        if (taken[rank])
            g_array_append_val(ranks, rank);
    if (ranks->len <= MAX(CHAIN_STEPS, folder->options->fold_above / 2))
        return;
    folder->first_elided = g_array_index(ranks, guint, CHAIN_END_STEPS);
    folder->last_elided = g_array_index(ranks, guint, ranks->len - CHAIN_END_STEPS - 1);
}

static bool is_legible(const Figure *figure, const FoldOptions *options)
{
    guint64 shapes = (guint64)MAX(options->fold_above, FOLD_ABOVE_DEFAULT) * SHAPES_PER_NODE;
    return figure->shapes->len <= shapes && figure->arrows->len <= shapes * ARROWS_PER_SHAPE;
}

Figure *figure_fold(const Graph *graph, const FoldOptions *options)
{
    g_autofree guint64 *readers = g_new0(guint64, graph->nodes->len);
    FOR_EACH (Edge, edge, graph->edges)
        if (edge->kind == EDGE_DATA && edge->to->place.kind == NODE_STEP && edge->from->place.file)
            readers[edge->from->index] |= (guint64)1 << (edge->to->phase->step->stage->index % 64);
    g_autoptr(GHashTable) patterns = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Folder folder = {graph, options, FOLD_NOTHING, 1, 0, readers, patterns};

    guint shown = 0;
    FOR_EACH (Node, node, graph->nodes)
        shown += !node->hidden;
    if (shown > options->fold_above || options->grouping != GROUP_NONE) {
        folder.coarseness = FOLD_STAGES;
        elide_long_chain(&folder);
    }
    Figure *figure = fold(&folder);
    while (folder.coarseness != FOLD_NOTHING && folder.coarseness != FOLD_RANKS &&
           !is_legible(figure, options)) {
        figure_free(figure);
        folder.coarseness++;
        figure = fold(&folder);
    }
    FOR_EACH (Shape, shape, figure->shapes)
        gather_marks(shape);
    figure_assign_columns(figure);
    return figure;
}

void figure_free(Figure *figure)
{
    FOR_EACH (Shape, shape, figure->shapes) {
        g_ptr_array_unref(shape->nodes);
        g_clear_pointer(&shape->findings, g_ptr_array_unref);
        g_clear_pointer(&shape->actions, g_ptr_array_unref);
        g_free(shape->group);
    }
    FOR_EACH (FileFrame, frame, figure->frames)
        g_ptr_array_unref(frame->nodes);
    g_ptr_array_unref(figure->shapes);
    g_ptr_array_unref(figure->frames);
    g_ptr_array_unref(figure->arrows);
    g_free(figure);
}
