/* Fills templates with the parameters of advice. "{size}" stands for a parameter; phrase.c lists
 * them. What stands between "{?" and "?}" is left out unless all its parameters are set. */
#ifndef DAYU_ACTIONS_PHRASE_H
#define DAYU_ACTIONS_PHRASE_H

#include "findings/finding.h"
#include "model/wording.h"

typedef struct {
    const Workflow *workflow;
    const Finding *finding;
    const Advice *advice;
    const File *file;       /* that the advice is about; NULL: none */
    const Dataset *dataset; /* likewise */
} Phrase;

Phrase phrase_of_finding(const Workflow *workflow, const Finding *finding, const Advice *advice);

/* Appends to `text`. */
void phrase_fill(const Phrase *phrase, const char *template, GString *text);

#endif
