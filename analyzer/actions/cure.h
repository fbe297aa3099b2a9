/* The words for one kind of advice. A cure is a row of findings/advice_table.h and a definition in
 * cures/, which has a file for each kind of action. */
#ifndef DAYU_ACTIONS_CURE_H
#define DAYU_ACTIONS_CURE_H

#include "actions/phrase.h"

/* Its texts are templates; see phrase.h. */
typedef struct {
    const char *sentence;
    void (*say)(const Phrase *phrase, GString *text); /* where no template will do */
} Cure;

#define ADVICE(ID, name) extern const Cure name##_cure;
#include "findings/advice_table.h"
#undef ADVICE

const Cure *cure_of(const Advice *advice);

/* All that a finding advises, as sentences. The caller frees it. */
char *say_advice(const Workflow *workflow, const Finding *finding);

#endif
