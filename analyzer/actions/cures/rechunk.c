/* rechunk: chunks of another shape, or none. */
#include "actions/cure.h"

#include <string.h>

const Cure rechunk_cure = {
    .sentence = "Give it chunks of {shape}.",
};

static void say_layouts(const Phrase *phrase, GString *text)
{
    const Workflow *workflow = phrase->workflow;
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(g_free);
    bool any_chunked = false;
    FOR_EACH_VALUE (Advice, advice, phrase->finding->advice) {
        const char *name = advice->dataset->name ? advice->dataset->name : "the unnamed dataset";
        any_chunked |= advice->shape != NULL;
        g_ptr_array_add(changes, advice->shape ? g_strdup_printf("%s in chunks of %s", name,
                                                                 say_shape(workflow, advice->rank,
                                                                           advice->shape))
                                               : g_strdup_printf("%s contiguously", name));
    }
    if (any_chunked)
        g_string_append_printf(text, "Store %s.", say_list(workflow, changes));
    else
        g_string_append_printf(text, "Store %s contiguously: no chunks.",
                               changes->len == 1 ? "it" : "them");
}

const Cure fewer_chunks_cure = {
    .say = say_layouts,
};

static void say_chunk_files(const Phrase *phrase, GString *text)
{
    const Advice *advice = phrase->advice;
    const char *filters = phrase->dataset->filters;
    g_string_append_printf(text, "Use %s of %s, which makes %s, and write whole ones at a time.",
                           filters && strstr(filters, "sharding") ? "shards" : "chunks",
                           say_shape(phrase->workflow, advice->rank, advice->shape),
                           say_count(advice->count, "file").text);
    if (advice->flags)
        g_string_append(text, " Divide the work anew first: two writers must never share one.");
}

const Cure fewer_chunk_files_cure = {
    .say = say_chunk_files,
};
