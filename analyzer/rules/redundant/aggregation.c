#include "rules/redundant/findings.h"

static void run(Inquiry *inquiry)
{
    report_copies(inquiry, true);
}

const Rule redundant_aggregation_rule = {
    .name = "redundant-aggregation",
    .finds = "An output that only holds several inputs side by side",
    .advises = "Read the sources, or a virtual dataset over them",
    .explanation =
        "Each dataset is judged by itself: it must consist of whole inputs of its step, "
        "concatenated, stacked or tiled in any order. It is certain if all values compare equal, "
        "in unchanged files or by the fingerprints of DAYU_CONTENT=1; likely if samples do "
        "(--verify compares all); and possible if only counts and types can be seen. Changed, "
        "reordered, constant or tiny data and coordinates give nothing. The step is called "
        "removable only if all its used outputs are certain copies whose sources outlive their "
        "readers.",
    .run = run,
};
