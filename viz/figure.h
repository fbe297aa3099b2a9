/* A graph folded to a size that can be read: shapes that stand for one or more nodes, frames around
 * those of a file, and arrows. */
#ifndef DAYU_VIZ_FIGURE_H
#define DAYU_VIZ_FIGURE_H

#include "viz/graph.h"

typedef enum { GROUP_STAGE, GROUP_HOST, GROUP_TIME, GROUP_NONE } Grouping;

enum { FOLD_ABOVE_DEFAULT = 40 };

typedef struct {
    Grouping grouping; /* anything but GROUP_NONE folds a graph of any size */
    Time interval;     /* for GROUP_TIME; 0: an eighth of the run */
    guint fold_above;  /* nodes */
} FoldOptions;

typedef struct {
    guint index;
    GPtrArray *nodes;
} FileFrame;

typedef struct {
    guint index;
    NodeKind kind;
    guint column; /* from the left; every arrow leads to a higher one */
    GPtrArray *nodes;
    FileFrame *frame;    /* or NULL */
    char *group;         /* its host or its stretch of time, or NULL */
    bool elided;         /* the middle of a long chain: steps and data of many ranks */
    GPtrArray *findings; /* each once, or NULL */
    GPtrArray *actions;  /* likewise, the best first */
} Shape;

typedef struct {
    guint index;
    Shape *from, *to;
    EdgeKind kind;
    guint edges;
    EdgeLoad load;
} Arrow;

typedef struct {
    const Graph *graph; /* which must outlive it */
    GPtrArray *shapes, *frames, *arrows;
    guint nodes; /* that are shown: more than the shapes if any were folded */
} Figure;

Figure *figure_fold(const Graph *graph, const FoldOptions *options);
void figure_free(Figure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figure, figure_free)

/* `name` with a star for each number in it. The caller frees it. */
char *name_pattern(const char *name);

/* The last step of figure_fold(). */
void figure_assign_columns(Figure *figure);

#endif
