/* stop-writing: output that nobody reads. */
#include "actions/cure.h"

#define ITS_SOURCE                                                                                 \
    "{? Its source, {size} from {text}, is read by no task but the one that copies it.?}"

const Cure stop_writing_cure = {
    .sentence = "Stop writing it, or declare it a result with --keep." ITS_SOURCE,
};

const Cure stop_losing_cure = {
    .sentence =
        "Stop writing it; or, if it was meant to be read, give it a name of its own." ITS_SOURCE,
};

const Cure stop_unless_moved_cure = {
    .sentence = "Stop writing it, unless a step that was not traced moves it away." ITS_SOURCE,
};

const Cure write_region_cure = {
    .sentence = "Write only {text}, unless the rest is a result.",
};

const Cure keep_or_stop_cure = {
    .sentence = "If it is a result, say so with --keep; if not, stop writing it." ITS_SOURCE,
};

const Cure keep_scratch_cure = {
    .sentence = "Unless it is a result, it is scratch data: keep it in memory or on node-local "
                "storage." ITS_SOURCE,
};

const Cure trace_all_cure = {
    .sentence = "Do not remove it on this evidence: trace a whole run, with every step under "
                "dayu-run." ITS_SOURCE,
};

const Cure checkpoint_less_cure = {
    .sentence = "If it is a checkpoint, write it less often or to node-local storage; if not, "
                "write it once." ITS_SOURCE,
};
