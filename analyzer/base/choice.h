/* Words and amounts as people type them. */
#ifndef DAYU_BASE_CHOICE_H
#define DAYU_BASE_CHOICE_H

#include "base/base.h"

typedef enum { UNIT_COUNT, UNIT_BYTES, UNIT_SECONDS, UNIT_RATIO } Unit;

/* The place of `word` among the NULL-ended choices of `option`, or -1 and an error that suggests
 * the nearest. */
int choose(const char *option, const char *word, const char *const *choices, GError **error);

/* Reads "12", "64 KiB", "64k", "5ms" or "50%", as `unit` allows. None is negative. */
bool parse_amount(const char *option, const char *text, Unit unit, double *amount, GError **error);

#endif
