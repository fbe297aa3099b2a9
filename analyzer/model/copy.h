/* Output that holds its task's input unchanged. */
#ifndef DAYU_MODEL_COPY_H
#define DAYU_MODEL_COPY_H

#include "model/base.h"

typedef enum { CONFIDENCE_POSSIBLE, CONFIDENCE_LIKELY, CONFIDENCE_CERTAIN } Confidence;

struct Copy {
    Version *target;
    GPtrArray *sources; /* Version, each once */
    Confidence confidence;
};

#endif
