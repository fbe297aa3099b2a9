/* A long pipeline often writes its product before its last step, which takes a few variables from
 * it for one more statistic. The rest is then no waste, although nothing reads it. */
#ifndef DAYU_FACTS_PRODUCTS_H
#define DAYU_FACTS_PRODUCTS_H

#include "facts/facts.h"

/* Always false once --keep has said what the results are. */
bool file_is_presumed_product(const Facts *facts, const File *file);

#endif
