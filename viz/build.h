/* From an analysis to its graph. */
#ifndef DAYU_VIZ_BUILD_H
#define DAYU_VIZ_BUILD_H

#include "viz/graph.h"
#include "viz/scope.h"

typedef struct {
    Level level;
    int64_t page_size;                 /* of regions; 0: an eighth of each file, roughly */
    char **filter, **exclude, **focus; /* globs, NULL-ended or NULL */
    int depth;                         /* how many steps away from the focus to go */
} GraphOptions;

Graph *graph_build(const Analysis *analysis, const GraphOptions *options, GError **error);

/* The steps of graph_build(), in order. */

/* Connects steps through the versions that they wrote and used. */
void graph_add_versions(Graph *graph, const Scope *kept);

/* Adds what was opened without values moving, and the requests that belong to no dataset. */
void graph_add_openings(Graph *graph, const Scope *kept);

/* Fails if the pages are too many. */
bool graph_add_regions(Graph *graph, const Scope *kept, int64_t page_size, GError **error);

void graph_mark(Graph *graph, const Analysis *analysis);
void graph_focus(Graph *graph, const Scope *focus, int depth);

/* The place that stands for `dataset` at the graph's level, or false if its regions do. */
bool graph_place_of(const Graph *graph, Dataset *dataset, Place *place);

#endif
