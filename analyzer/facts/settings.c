#include "facts/settings.h"

const Threshold default_thresholds[THRESHOLD_COUNT] = {
#define THRESHOLD(id, name, value, unit, meaning) [id] = {name, value, unit, meaning},
#include "facts/thresholds.h"
#undef THRESHOLD
};

void settings_init(Settings *settings)
{
    *settings = (Settings){0};
    for (int id = 0; id < THRESHOLD_COUNT; id++)
        settings->thresholds[id] = default_thresholds[id].value;
}

bool settings_set_threshold(Settings *settings, const char *assignment, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);
    if (g_strv_length(sides) != 2) {
        g_set_error(error, DAYU_ERROR, 0,
                    "--set: '%s' is not NAME=VALUE. `dayu-analyze rules` lists the names",
                    assignment);
        return false;
    }
    const char *names[THRESHOLD_COUNT + 1] = {0};
    for (int id = 0; id < THRESHOLD_COUNT; id++)
        names[id] = default_thresholds[id].name;
    int id = choose("--set", sides[0], names, error);
    return id >= 0 && parse_amount(names[id], sides[1], default_thresholds[id].unit,
                                   &settings->thresholds[id], error);
}
