#include "actions/cure.h"

#include "actions/places.h"
#include "actions/spelling.h"

const Cure *cure_of(const Advice *advice)
{
    static const Cure *const cures[] = {
#define ADVICE(ID, name) [ADVICE_##ID] = &name##_cure,
#include "findings/advice_table.h"
#undef ADVICE
    };
    return cures[advice->kind];
}

void cure_say(const Phrase *phrase, GString *text)
{
    const Cure *cure = cure_of(phrase->advice);
    if (cure->say)
        cure->say(phrase, text);
    else
        phrase_fill(phrase, cure->sentence, text);
}

void cure_write(const Phrase *phrase, GString *text)
{
    const Cure *cure = cure_of(phrase->advice);
    if (cure->write && library_is_tool(phrase->library))
        cure->write(phrase, text);
    const Snippet *snippet = phrase_is_about_zarr(phrase) ? cure->zarr_snippets : cure->snippets;
    for (; snippet && snippet->code; snippet++)
        if (snippet->library == phrase->library)
            phrase_fill(phrase, snippet->code, text);
}

/* "Do this." and "Do that." become "Do this, or do that." */
static void join_alternative(GString *text, gsize start)
{
    text->str[start] = g_ascii_tolower(text->str[start]);
    g_string_insert(g_string_erase(text, (gssize)start - 1, 1), (gssize)start - 1, ", or ");
}

char *say_advice(const Workflow *workflow, const Finding *finding)
{
    GString *text = g_string_new(NULL);
    FOR_EACH_VALUE (Advice, advice, finding->advice) {
        if (advice_index && advice->kind == advice[-1].kind)
            continue;
        Phrase phrase = phrase_of_finding(workflow, finding, advice);
        if (finding->steps->len)
            phrase.library = library_at(finding->site, finding->steps->pdata[0]);
        gsize start = text->len;
        cure_say(&phrase, text);
        if (start)
            join_alternative(text, start);
    }
    return g_string_free(text, FALSE);
}
