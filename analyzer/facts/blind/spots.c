#include "facts/blind/spots.h"

void blind_spots_add(GArray *spots, const char *code, char *message, char *advice)
{
    g_array_append_vals(spots, &(BlindSpot){code, message, advice}, 1);
}

static void spot_clear(void *pointer)
{
    BlindSpot *spot = pointer;
    g_free(spot->message);
    g_free(spot->advice);
}

static void *find_spots(const Facts *facts)
{
    GArray *spots = g_array_new(FALSE, FALSE, sizeof(BlindSpot));
    g_array_set_clear_func(spots, spot_clear);
#define FINDER(name) blind_find_##name(facts, spots);
#include "facts/blind/table.h"
#undef FINDER
    return spots;
}

const GArray *facts_blind_spots(const Facts *facts)
{
    static const Fact fact = {find_spots, (GDestroyNotify)g_array_unref};
    return facts_get(facts, &fact);
}
