/* read-once: keep values in memory. */
#include "actions/cure.h"

const Cure read_once_cure = {
    .sentence = "Read it once and keep it in memory ({size}).",
};

const Cure read_once_if_fits_cure = {
    .sentence = "Keep it in memory if {size} fits there; if not, stage it to the node's own disk.",
};
