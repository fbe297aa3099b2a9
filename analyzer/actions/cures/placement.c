/* Where and when to keep a file. These are hints for a scheduler, and make no action. */
#include "actions/cure.h"

const Cure stage_region_cure = {.sentence = "Stage or cache only {text}."};

const Cure share_node_cure = {
    .sentence = "Run them on one node, and keep {file} in its memory or on its disk until the last "
                "has ended.",
};

const Cure stage_in_cure = {
    .sentence = "Stage it in while the earlier stages run, to be ready for {step} at {time}.",
};

const Cure stage_out_cure = {.sentence = "Stage it out when {step} ends, at {time}."};

const Cure stage_out_result_cure = {
    .sentence =
        "Stage it out when {step} ends, at {time}; keep a copy, as some of it may be a result.",
};

const Cure drop_staged_cure = {
    .sentence = "Keep this input, and drop only a staged copy of it, when {step} ends, at {time}.",
};
