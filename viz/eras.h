/* Each file's life, cut at some moments, so that what a place held before one of them can be told
 * from what it held after. */
#ifndef DAYU_VIZ_ERAS_H
#define DAYU_VIZ_ERAS_H

#include "lineage/lineage.h"

typedef struct Eras Eras;

/* Cuts where values were written over by a step that the flow of data does not put behind their
 * writer. Steps that each rewrite their own part share one cut. */
Eras *eras_of_rewrites(const Lineage *lineage);

/* Cuts wherever a step began to write or read, but only the files whose bytes may have held more
 * than one value. */
Eras *eras_of_uses(const Lineage *lineage);

void eras_free(Eras *eras);

/* How many cuts the file, which is no part of another, has up to `time`. */
guint era_at(const Eras *eras, const File *file, Time time);

#endif
