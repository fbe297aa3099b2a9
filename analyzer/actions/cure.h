/* The words and the code for one kind of advice. A cure is a row of findings/advice_table.h and a
 * definition in cures/, which has a file for each kind of action. */
#ifndef DAYU_ACTIONS_CURE_H
#define DAYU_ACTIONS_CURE_H

#include "actions/phrase.h"

/* Which line of source is to change. */
typedef enum {
    AT_ANY_CALL,
    AT_READS,
    AT_WRITES,
    AT_CALLS,    /* the reads or the writes, as the advice's `op` says */
    AT_LOOKUP,   /* of the dataset */
    AT_OPENING,  /* of the file */
    AT_CREATION, /* where that was not traced, the data is an input to rewrite with a tool */
} EditPlace;

/* tests/actions/test_snippets.py runs each against its library, and has the variables that it may
 * use. One that comes out empty is not shown. */
typedef struct {
    Library library;
    const char *code;
} Snippet;

/* Its texts are templates; see phrase.h. */
typedef struct {
    const char *sentence;
    void (*say)(const Phrase *phrase, GString *text); /* where no template will do */

    const char *action; /* the kind of action that it makes; NULL: none */
    const char *title;
    const Snippet *snippets;                            /* ended by one without code; may be NULL */
    const Snippet *zarr_snippets;                       /* in their place, for a Zarr array */
    void (*write)(const Phrase *phrase, GString *code); /* for a tool, from its command */
    EditPlace place;
    const char *settles; /* kinds of action that it makes pointless on the same data, or "*" */
    bool drops_data;     /* its objects are no longer written: a note is not enough for that */
    bool drops_steps;
    bool is_distinct;   /* no other cure of its kind of action does its work */
    bool batches_reads; /* it takes a loop's reads out of the loop */
    bool sizes_cache;   /* its bytes and count are a chunk cache's size and slots */
    bool in_run_time;   /* its seconds are not summed over processes */
    bool urgent;        /* results are wrong: it comes first, whatever it saves */
} Cure;

/* clang-format off */
#define SNIPPETS(...) (const Snippet[]){__VA_ARGS__, {0}}
/* clang-format on */

#define ADVICE(ID, name) extern const Cure name##_cure;
#include "findings/advice_table.h"
#undef ADVICE

const Cure *cure_of(const Advice *advice);

/* Appends the sentence of the phrase's advice. */
void cure_say(const Phrase *phrase, GString *text);

/* Appends its code for the phrase's library, if there is any. */
void cure_write(const Phrase *phrase, GString *text);

/* All that a finding advises, as sentences. The caller frees it. */
char *say_advice(const Workflow *workflow, const Finding *finding);

#endif
