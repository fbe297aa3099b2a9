/* stop-writing: output that nobody reads. */
#include "actions/cure.h"

#define ITS_SOURCE                                                                                 \
    "{? Its source, {size} from {text}, is read by no step but the one that copies it.?}"

const Cure stop_writing_cure = {
    .sentence = "Stop writing {them}, or declare {them} with --keep." ITS_SOURCE,
    .action = "stop-writing",
    .title = "Stop writing {objects}",
    .place = AT_WRITES,
    .drops_data = true,
};

const Cure stop_losing_cure = {
    .sentence = "Stop writing {them}, or keep {them} until the reader has run." ITS_SOURCE,
    .action = "stop-writing",
    .title = "Stop writing {objects}",
    .place = AT_WRITES,
    .drops_data = true,
};

const Cure stop_unless_moved_cure = {
    .sentence =
        "Stop writing {them}, unless a step that was not traced moves {them} away." ITS_SOURCE,
    .action = "stop-writing",
    .title = "Stop writing {objects}",
    .place = AT_WRITES,
    .drops_data = true,
};

const Cure write_region_cure = {
    .sentence = "Write only {text}, unless the rest is a result.",
    .action = "stop-writing",
    .title = "Write only the part of {objects} that is read",
    .place = AT_WRITES,
    .drops_data = true,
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
