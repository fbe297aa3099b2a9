/* Fills templates with the parameters of advice. "{size}" stands for a parameter; phrase.c lists
 * them. What stands between "{?" and "?}" is left out unless all its parameters are set. */
#ifndef DAYU_ACTIONS_PHRASE_H
#define DAYU_ACTIONS_PHRASE_H

#include "../sites/site.h"
#include "findings/finding.h"
#include "model/wording.h"

typedef struct {
    const Workflow *workflow;
    const Finding *finding;
    const Advice *advice;
    const File *file;       /* that the advice is about; NULL: none */
    const Dataset *dataset; /* likewise */
    const GPtrArray *steps; /* the finding's, or those of its whole action */
    const GArray *subjects; /* likewise */
    const char *function;   /* that is to change; NULL: none, or not known */
    Library library;        /* whose language the code is in */
} Phrase;

Phrase phrase_of_finding(const Workflow *workflow, const Finding *finding, const Advice *advice);

bool phrase_is_about_zarr(const Phrase *phrase);

/* Appends to `text`. */
void phrase_fill(const Phrase *phrase, const char *template, GString *text);

#endif
