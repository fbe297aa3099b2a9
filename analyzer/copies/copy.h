/* Output that holds its step's input unchanged. */
#ifndef DAYU_COPIES_COPY_H
#define DAYU_COPIES_COPY_H

#include "lineage/lineage.h"

typedef enum { CONFIDENCE_POSSIBLE, CONFIDENCE_LIKELY, CONFIDENCE_CERTAIN } Confidence;

typedef enum {
    PROOF_OPERATION,    /* H5Ocopy or the kernel made it */
    PROOF_FINGERPRINTS, /* that the tracer recorded */
    PROOF_VALUES,       /* all, read from the files */
    PROOF_SAMPLES,
    PROOF_TWO_VALUES, /* recorded fingerprints are equal, but of data that may be so by chance */
    PROOF_UNORDERED,  /* they show the same values, and cannot show their order */
    PROOF_COUNTS
} Proof;

/* One source, as a box of its dataset and the box of the target that holds it. */
typedef struct {
    Dataset *source;
    Region *from, *to;
} CopyPiece;

typedef struct {
    Version *target;
    GPtrArray *sources; /* Version, each once */
    Confidence confidence;
    Proof proof;
    GArray *pieces;       /* CopyPiece */
    double read_seconds;  /* spent on its sources; no two copies count the same read */
    const char *obstacle; /* why the files could not settle it: "was removed"; NULL: none */
    Dataset *obstructed;  /* what that is said of */
} Copy;

#endif
