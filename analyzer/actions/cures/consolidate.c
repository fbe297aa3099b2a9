/* consolidate: many small files, datasets or elements become one. */
#include "actions/cure.h"

static void say_join_files(const Phrase *phrase, GString *text)
{
    g_string_append_printf(text, "Keep them in %s", say_count(phrase->advice->count, "file").text);
    phrase_fill(phrase, "{?{flagged}, one for each writing process?}, ", text);
    phrase_fill(phrase,
                phrase->advice->shape
                    ? "with each file's {name} as a row of one dataset, in chunks of {shape}."
                    : "as the rows of a table or the datasets of an HDF5 file.",
                text);
}

const Cure join_files_cure = {
    .say = say_join_files,
};

const Cure stack_datasets_cure = {
    .sentence = "Store them as one dataset of shape {shape}, a row for each.",
};

const Cure join_datasets_cure = {
    .sentence = "Join those of one type into one dataset, with a second that holds where each "
                "begins, or make them rows of one table.",
};

static void say_flatten(const Phrase *phrase, GString *text)
{
    g_string_append_printf(text,
                           "Store %s flat, with a dataset of offsets. Chunking does not help.",
                           phrase->finding->subjects->len == 1 ? "it" : "each");
}

const Cure flatten_cure = {
    .say = say_flatten,
};
