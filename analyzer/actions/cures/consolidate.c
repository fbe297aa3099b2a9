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
    .action = "consolidate",
    .title = "Join {files}",
    .place = AT_CREATION,
    .settles = "rechunk batch-calls keep-open newer-format",

};

const Cure stack_datasets_cure = {
    .sentence = "Store them as one dataset of shape {shape}, a row for each.",
    .action = "consolidate",
    .title = "Stack the small datasets of {files}",
    .place = AT_CREATION,
    .settles = "rechunk batch-calls keep-open newer-format",
    .snippets = SNIPPETS({LIBRARY_H5PY, "f[\"all\"] = np.stack(parts)"}),
};

static const Snippet flat_with_offsets[] = {
    {LIBRARY_H5PY, "f[\"values\"] = np.concatenate(parts)\n"
                   "f[\"offsets\"] = np.cumsum([0, *map(len, parts)])"},
    {0},
};

const Cure join_datasets_cure = {
    .sentence = "Join those of one type into one dataset, with a second that holds where each "
                "begins, or make them rows of one table.",
    .action = "consolidate",
    .title = "Join the small datasets of {files}",
    .place = AT_CREATION,
    .settles = "rechunk batch-calls keep-open newer-format",
    .snippets = flat_with_offsets,
};

const Cure flatten_cure = {
    .sentence = "Store {them} flat, with a dataset of offsets. Chunking does not help.",
    .action = "consolidate",
    .title = "Store {objects} flat",
    .place = AT_CREATION,
    .snippets = flat_with_offsets,
};
