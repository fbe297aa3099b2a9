#include "facts/other_traces.h"
#include "facts/blind/spots.h"
#include "model/wording.h"

void blind_find_other_traces(const Facts *facts, GArray *spots)
{
    const GPtrArray *folders = facts_other_traces(facts);
    if (folders->len)
        blind_spots_add(spots, "other-trace",
                        g_strdup_printf("Steps that were traced into %s passed files to or from "
                                        "these, as happens after a cd.",
                                        say_list(facts->workflow, folders)),
                        g_strdup("Name all the folders in one report, and next time export "
                                 "DAYU_DIR as an absolute path."));
}
