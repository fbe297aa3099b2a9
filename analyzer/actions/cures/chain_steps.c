/* chain-steps: pass data on without the temporary files. */
#include "actions/commands.h"
#include "actions/cure.h"

static void say_chain(const Phrase *phrase, GString *text)
{
    phrase_fill(phrase,
                phrase->library == LIBRARY_CDO
                    ? "Chain their operators in one command."
                    : "Make the steps one program, and pass the values{? ({size})?} on in memory, "
                      "a slab at a time if need be.",
                text);
    /* HDF5 and netCDF must be able to seek. */
    if (phrase->library != LIBRARY_CDO && !phrase->file->format->has_datasets)
        g_string_append(text, " Or use a pipe.");
}

const Cure chain_steps_cure = {
    .say = say_chain,
    .write = command_chain_cdo,
    .action = "chain-steps",
    .title = "Chain the steps, and do without {files}",
    .place = AT_CREATION,
    .settles = "*",
    .drops_data = true,
};
