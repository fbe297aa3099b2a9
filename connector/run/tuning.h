#ifndef DAYU_RUN_TUNING_H
#define DAYU_RUN_TUNING_H

#include "request.h"

/* Sets the variables of tuning. Exits if the size, given or inherited, is bad. */
void tuning_set_options(const struct request *request);

#endif
