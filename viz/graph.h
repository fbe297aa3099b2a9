/* The workflow as nodes and edges at one level of detail, before anything is folded or drawn.
 * Every edge leads to a higher rank, so the graph is acyclic, and stays so when nodes of one rank
 * are merged. */
#ifndef DAYU_VIZ_GRAPH_H
#define DAYU_VIZ_GRAPH_H

#include "pipeline/analysis.h"
#include "viz/eras.h"

typedef enum { LEVEL_TASK, LEVEL_FILE, LEVEL_DATASET, LEVEL_ADDRESS, LEVEL_COUNT } Level;

/* NULL-ended. */
extern const char *const level_names[];

typedef enum { NODE_STEP, NODE_FILE, NODE_DATASET, NODE_REGION } NodeKind;

/* What tells one data node from another. */
typedef struct {
    NodeKind kind;
    File *file;       /* never a part */
    Dataset *dataset; /* NULL for a file, and for a region without a known owner */
    File *part;       /* of a region: the member of a family that holds it, if any */
    int64_t page;     /* of a region */
    bool metadata;    /* of a region */
} Place;

/* A phase of a step, or what the phases of one rank wrote to one place in one era of its file. */
typedef struct Node Node;
struct Node {
    Place place; /* only `kind` for a step */
    guint index;
    guint rank;    /* odd for steps; even for data, and 0 for what nobody traced wrote */
    Phase *phase;  /* the step's own, or the data's first writer; NULL for an input */
    Node *sibling; /* the next node of the same place */
    int64_t bytes; /* that it holds */
    int64_t start,
        end;      /* of a region: the first byte that was touched, and the one after the last */
    Time written; /* first */
    guint era;
    guint version; /* counts the writings of its file's path from 1; 0: there is but one */
    GPtrArray *findings, *actions;
    bool hidden, focused;
};

typedef struct {
    int64_t bytes, calls;
    Time busy;
    Tally requests[2]; /* by enum trace_request_kind */
    bool shared;       /* a step's totals were divided between several edges, by volume */
} EdgeLoad;

typedef enum {
    EDGE_DATA,
    EDGE_OPENING, /* opened, but no values moved */
    EDGE_SEQUEL   /* from a phase to the next of its step */
} EdgeKind;

typedef struct {
    Node *from, *to;
    EdgeKind kind;
    EdgeLoad load;
} Edge;

typedef struct {
    const Workflow *workflow;
    const Lineage *lineage;
    const Facts *facts;
    Level level;
    Eras *eras;
    GPtrArray *nodes, *edges;
    Node **of_phase;    /* by index; NULL if its step was filtered out */
    GHashTable *places; /* Place -> its first Node */
    GHashTable *pairs;  /* the edges, by their ends */
} Graph;

Graph *graph_new(const Facts *facts, Level level);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

Node *graph_add_step(Graph *graph, Phase *phase);

/* Finds or makes the node for what `writer`, or nobody if it is NULL, wrote to `place`. */
Node *graph_data(Graph *graph, const Place *place, const Node *writer, Time written);

/* The node of `place` that `reader` would have seen at `time`; NULL if none precedes it. */
Node *graph_data_before(const Graph *graph, const Place *place, const Node *reader, Time time);

/* The node of the phase that `step` was in at `time`, or NULL. */
Node *graph_step_at(const Graph *graph, const Step *step, Time time);

/* Finds or makes an edge. Returns NULL if an end is NULL, or the ranks forbid it. */
Edge *graph_connect(Graph *graph, Node *from, Node *to, EdgeKind kind);

void edge_load_add(EdgeLoad *sum, const EdgeLoad *more);

/* Bytes a second; 0 if it is not known. */
double edge_load_bandwidth(const EdgeLoad *load);

/* The family or store that `file` is part of, or else the file itself. */
File *file_whole(File *file);

#endif
