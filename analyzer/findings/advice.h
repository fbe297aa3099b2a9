/* What a finding advises, as a kind and its parameters. actions/ turns it into words and code. */
#ifndef DAYU_FINDINGS_ADVICE_H
#define DAYU_FINDINGS_ADVICE_H

#include "model/entities.h"

typedef enum {
#define ADVICE(ID, name) ADVICE_##ID,
#include "findings/advice_table.h"
#undef ADVICE
    ADVICE_KINDS
} AdviceKind;

/* The flags of advice about a copy. */
enum {
    COPY_OF_SEVERAL = 1 << 0,
    COPY_OF_PIECES = 1 << 1, /* perhaps all from one source */

    /* What would settle whether it is one */
    COPY_NEEDS_VERIFY = 1 << 2,
    COPY_NEEDS_COMPARING = 1 << 3,
    COPY_NEEDS_CONTENT = 1 << 4,
    COPY_NEEDS_FILES = 1 << 5,

    /* What it buys */
    COPY_COMPRESSES = 1 << 6,
    COPY_RECHUNKS = 1 << 7,
    COPY_LOCALIZES = 1 << 8,
    COPY_OUTLIVES = 1 << 9,
    COPY_ISOLATES = 1 << 10,
    COPY_SERVES_MANY = 1 << 11,
    COPY_SPARES_FILES = 1 << 12,

    COPY_IS_NEEDED = 1 << 13,     /* its sources could not stand in for it */
    COPY_HAS_ATTRIBUTES = 1 << 14 /* that its sources may lack */
};

/* advice_table.h says which parameters each kind takes. */
typedef struct {
    AdviceKind kind;
    const Dataset *dataset; /* NULL: the finding's first */
    const Step *step;
    int op; /* TRACE_READ or TRACE_WRITE */
    int64_t bytes, count;
    int64_t bytes_left; /* still moved afterwards */
    double seconds;
    int rank;
    const int64_t *shape; /* `rank` lengths; may be NULL */
    const char *text;     /* a region, a type or names; never a sentence */
    unsigned flags;
} Advice;

#endif
