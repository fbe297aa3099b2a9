#include "rules/redundant/findings.h"

static void run(Inquiry *inquiry)
{
    report_copies(inquiry, false);
}

const Rule redundant_copy_rule = {
    .name = "redundant-copy",
    .finds = "An output that holds one input unchanged",
    .advises = "Read the source, or link to it",
    .explanation = "It decides as redundant-aggregation does, for one source. A copy made by "
                   "H5Ocopy or by the kernel is certain without comparing. The advice says what "
                   "the copy buys, such as compression or other chunks.",
    .run = run,
};
