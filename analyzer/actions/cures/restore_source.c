/* restore-source: a virtual dataset's sources were missing. */
#include "actions/cure.h"

const Cure restore_sources_cure = {
    .sentence = "Distrust what was computed from this read. Put the sources in place before it "
                "runs; if they have moved, set HDF5_VDS_PREFIX or make the virtual dataset again.",
    .action = "restore-source",
    .title = "Put {objects} in place: results hold fill values",
    .place = AT_READS,
    .urgent = true,
};
