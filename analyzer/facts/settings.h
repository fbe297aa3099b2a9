/* What the user tells the rules, and every threshold that they use. */
#ifndef DAYU_FACTS_SETTINGS_H
#define DAYU_FACTS_SETTINGS_H

#include "base/choice.h"
#include "model/workflow.h"

typedef enum {
#define THRESHOLD(id, name, value, unit, meaning) id,
#include "facts/thresholds.h"
#undef THRESHOLD
    THRESHOLD_COUNT
} ThresholdId;

typedef struct {
    const char *name;
    double value;
    Unit unit;
    const char *meaning;
} Threshold;

extern const Threshold default_thresholds[THRESHOLD_COUNT];

typedef struct Settings {
    char **keep;           /* FILE_GLOB[:DATASET_GLOB], NULL-ended; NULL: not given */
    char **only, **ignore; /* rule names, likewise */
    bool no_rules;
    bool verify;
    double thresholds[THRESHOLD_COUNT];
} Settings;

void settings_init(Settings *settings);

/* Takes "NAME=VALUE", where the value may have a unit: "64KiB", "5ms", "50%". */
bool settings_set_threshold(Settings *settings, const char *assignment, GError **error);

#endif
