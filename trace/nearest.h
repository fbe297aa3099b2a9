#ifndef DAYU_TRACE_NEAREST_H
#define DAYU_TRACE_NEAREST_H

/* The choice that a mistyped `word` most likely meant, or NULL if none is close. `choices` ends
 * with NULL. */
const char *trace_nearest(const char *word, const char *const *choices);

#endif
