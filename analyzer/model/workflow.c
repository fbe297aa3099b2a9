#include "model/workflow.h"
#include "model/finding.h"
#include "model/wording.h"
