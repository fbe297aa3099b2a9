/* enlarge-cache: chunks leave the cache before their next use. */
#include "actions/cure.h"

const Cure enlarge_cache_cure = {
    .sentence = "Open it with a chunk cache of {size} (rdcc_nbytes={bytes}{?, "
                "rdcc_nslots={count}?}){?, which still moves {left}?}.",
};
