/* Users' names as they have to stand in code, and many of them in few words. */
#ifndef DAYU_ACTIONS_SPELLING_H
#define DAYU_ACTIONS_SPELLING_H

#include "../sites/site.h"
#include "findings/finding.h"

/* Whether it is run from a shell. */
bool library_is_tool(Library library);

bool library_is_netcdf(Library library);
bool library_is_fortran(Library library);

/* These append to `code`. A literal stays on one line, whatever the name holds. */
void spell_literal(Library library, const char *name, GString *code);
void spell_lengths(Library library, int rank, const int64_t *lengths, GString *code);

/* "out/step_*.h5 (20 files)". It lives as long as the workflow. */
const char *say_files_of(const Workflow *workflow, const GArray *subjects);

/* "/u and /v in out/step_*.h5 (20 files)". Likewise. */
const char *say_subjects(const Workflow *workflow, const GArray *subjects);

#endif
