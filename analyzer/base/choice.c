#include "base/choice.h"

#include "trace/nearest.h"

#include <math.h>

int choose(const char *option, const char *word, const char *const *choices, GError **error)
{
    g_autofree char *typed = g_strdelimit(g_strstrip(g_ascii_strdown(word, -1)), "_", '-');
    for (int i = 0; choices[i]; i++)
        if (g_str_equal(choices[i], typed))
            return i;
    const char *nearest = trace_nearest(typed, choices);
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    if (nearest)
        g_set_error(error, DAYU_ERROR, 0, "%s: '%s' is unknown. Did you mean '%s'?", option, word,
                    nearest);
    else
        g_set_error(error, DAYU_ERROR, 0, "%s: '%s' is unknown. Choose from: %s", option, word,
                    all);
    return -1;
}

static const struct {
    Unit unit;
    const char *suffix;
    double factor;
} suffixes[] = {
    {UNIT_BYTES, "b", 1},       {UNIT_BYTES, "k", 0x1p10},  {UNIT_BYTES, "kib", 0x1p10},
    {UNIT_BYTES, "kb", 1e3},    {UNIT_BYTES, "m", 0x1p20},  {UNIT_BYTES, "mib", 0x1p20},
    {UNIT_BYTES, "mb", 1e6},    {UNIT_BYTES, "g", 0x1p30},  {UNIT_BYTES, "gib", 0x1p30},
    {UNIT_BYTES, "gb", 1e9},    {UNIT_BYTES, "t", 0x1p40},  {UNIT_BYTES, "tib", 0x1p40},
    {UNIT_BYTES, "tb", 1e12},   {UNIT_SECONDS, "s", 1},     {UNIT_SECONDS, "ms", 1e-3},
    {UNIT_SECONDS, "us", 1e-6}, {UNIT_SECONDS, "µs", 1e-6}, {UNIT_SECONDS, "min", 60},
    {UNIT_SECONDS, "h", 3600},  {UNIT_RATIO, "%", 0.01},    {UNIT_RATIO, "x", 1},
};

bool parse_amount(const char *option, const char *text, Unit unit, double *amount, GError **error)
{
    static const char *const examples[] = {[UNIT_COUNT] = "a number, such as 100",
                                           [UNIT_BYTES] = "a size, such as 64KiB",
                                           [UNIT_SECONDS] = "a time, such as 2s or 50ms",
                                           [UNIT_RATIO] = "a ratio, such as 0.5 or 50%"};
    char *end;
    double number = g_ascii_strtod(text, &end);
    g_autofree char *suffix = g_strstrip(g_strdup(end));
    double factor = *suffix ? NAN : 1;
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (suffixes[i].unit == unit && g_ascii_strcasecmp(suffixes[i].suffix, suffix) == 0)
            factor = suffixes[i].factor;
    if (end == text || !(number * factor >= 0 && number * factor < 0x1p62)) {
        g_set_error(error, DAYU_ERROR, 0, "%s: '%s' is not %s", option, text, examples[unit]);
        return false;
    }
    *amount = number * factor;
    return true;
}
