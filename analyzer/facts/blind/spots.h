/* What this trace shows that it could not see, so that silence does not pass for health. The limits
 * that hold for every trace are no blind spots. */
#ifndef DAYU_FACTS_BLIND_SPOTS_H
#define DAYU_FACTS_BLIND_SPOTS_H

#include "facts/facts.h"

/* The texts are whole sentences, and hold users' names as they are. */
typedef struct {
    const char *code;
    char *message;
    char *advice; /* what to do */
} BlindSpot;

/* BlindSpot, in the order of table.h. */
const GArray *facts_blind_spots(const Facts *facts);

/* For the finders. It takes `message` and `advice` over. */
void blind_spots_add(GArray *spots, const char *code, char *message, char *advice);

#define FINDER(name) void blind_find_##name(const Facts *facts, GArray *spots);
#include "facts/blind/table.h"
#undef FINDER

#endif
