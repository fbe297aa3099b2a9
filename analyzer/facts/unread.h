/* Why nobody read a version: the table of verdicts behind unused-output. */
#ifndef DAYU_FACTS_UNREAD_H
#define DAYU_FACTS_UNREAD_H

#include "facts/facts.h"

/* The first that fits decides. */
typedef enum {
    UNREAD_IGNORED,
    UNREAD_SCRATCH,
    UNREAD_HIDDEN, /* its reader may have been lost, killed or untraced */
    UNREAD_CHECKPOINT,
    UNREAD_DESTROYED,
    UNREAD_DISPLACED,
    UNREAD_NOT_KEPT,
    UNREAD_PASSED_OVER,
    UNREAD_SIDE_OUTPUT,
    UNREAD_LEFT_BEHIND,
    UNREAD_RESULT
} UnreadReason;

typedef struct {
    UnreadReason reason;
    const Step *witness;    /* who died, destroyed it, read its sibling, or ran without it */
    const Dataset *sibling; /* that the witness read */
    guint series;           /* of a checkpoint: the same number for all its versions */
    bool small;             /* too small to mention, unless with many like it */
} Unread;

typedef struct Survey Survey;

const Survey *facts_survey(const Facts *facts);

/* Version: unread, and presumed or declared to be results. */
const GPtrArray *facts_results(const Facts *facts);

/* For a version that a step wrote and that no other step used. */
Unread survey_judge(const Survey *survey, const Version *version);

/* When its last value ceased to be, or TIME_NEVER. */
Time version_ended(const Version *version);

#endif
