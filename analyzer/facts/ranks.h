/* How the ranks of an MPI launch divide a dataset's reads or writes among them. */
#ifndef DAYU_FACTS_RANKS_H
#define DAYU_FACTS_RANKS_H

#include "facts/facts.h"

/* Bits, for choosing calls. */
typedef enum {
    MODE_SERIAL = 1,      /* not through MPI-IO */
    MODE_INDEPENDENT = 2, /* as the program asked */
    MODE_FELL_BACK = 4,   /* asked to be collective, and at least in part independent */
    MODE_COLLECTIVE = 8,
    MODE_ANY = 15
} TransferMode;

TransferMode operation_mode(const Operation *operation);

typedef struct {
    const Process *process; /* NULL in a total */
    int64_t calls, bytes;
    double seconds;
    Region *region;
} RankShare;

typedef struct {
    Access *access;
    int action;
    GArray *shares;  /* RankShare, by rank; only of those that moved something */
    RankShare total; /* without a region */
} Division;

/* Of the calls in `modes`. NULL if no rank made any. */
Division *division_new(const Workflow *workflow, Access *access, int action, unsigned modes);
void division_free(Division *division);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Division, division_free)

/* The mean length of the unbroken stretches in which a rank's share is stored: the largest requests
 * that it could make alone, however it arranged its calls. */
double division_piece_bytes(const Division *division);

/* Whether the ranks' shares lie in small pieces, one between the other's. Only MPI-IO can join
 * those, so no advice for a single process helps. */
bool division_interleaves(const Division *division, const Facts *facts);

/* The same for all the independent calls of an access. */
bool ranks_interleave(const Facts *facts, Access *access, int action);

/* The size of the step's MPI launch, with the ranks that left no trace; 0 if it is none. */
int step_ranks(const Step *step);

/* What so many bytes take in collective calls, summed over the ranks. */
double cost_of_collective(int64_t bytes);

/* What so many requests and bytes add to a run whose ranks all reach the storage through a network.
 * These are typical figures: a trace from one node holds no example. */
double cost_at_scale(int64_t requests, int64_t bytes);

#endif
