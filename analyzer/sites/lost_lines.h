/* gfortran gives a `call` with an intent(out) argument, as nearly all of HDF5's are, the line on
 * which its procedure begins. The true line is found by pairing the calls that were seen with those
 * in the source. */
#ifndef DAYU_SITES_LOST_LINES_H
#define DAYU_SITES_LOST_LINES_H

#include "sites/symbols.h"
#include "sites/text.h"

typedef struct LostLines LostLines;

LostLines *lost_lines_new(void);
void lost_lines_free(LostLines *lost);

/* The call at `place`, which returns to `address`, was seen to call `callee`. */
void lost_lines_note(LostLines *lost, const Place *place, uint64_t address, const Text *source,
                     const char *callee);

/* After all calls are noted. It stays the place's own line where the pairing is in doubt. */
int lost_lines_find(const LostLines *lost, const Place *place);

/* gfortran gives a continued statement its last line. This is its first, in free form. */
int lost_lines_start(const Text *source, int line);

#endif
