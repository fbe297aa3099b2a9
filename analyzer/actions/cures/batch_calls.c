/* batch-calls: move whole slices, chunks or shards. */
#include "actions/cure.h"

#define FOR_ONE "{?{several}Batch them all. For {dataset}: ?}"

const Cure read_block_cure = {
    .sentence = FOR_ONE "Read {text} ({size}) in one call, and index it in memory.",
};

const Cure write_block_cure = {
    .sentence = FOR_ONE "Collect {text} ({size}) in memory, and write it in one call.",
};

const Cure batch_calls_cure = {
    .sentence =
        FOR_ONE "{verb} {number} of them at a time, as one slice{?{flagged} or list of points?}.",
};

static void say_whole_chunks(const Phrase *phrase, GString *text)
{
    g_string_append(text, "Gather a whole chunk in memory and write it once");
    g_string_append(text, phrase->dataset->file->format->uses_libhdf5
                              ? ", or keep the dataset open, unflushed, with a chunk cache that "
                                "holds the chunks being filled."
                              : ".");
}

const Cure write_whole_chunks_cure = {
    .say = say_whole_chunks,
};
