/* The names of the workflow's entities, which refer to each other. */
#ifndef DAYU_MODEL_ENTITIES_H
#define DAYU_MODEL_ENTITIES_H

#include "base/base.h"
#include "sites/sites.h"

typedef struct Access Access;
typedef struct Dataset Dataset;
typedef struct File File;
typedef struct Opening Opening;
typedef struct Process Process;
typedef struct Stage Stage;
typedef struct Step Step;
typedef struct Task Task;
typedef struct Workflow Workflow;

#endif
