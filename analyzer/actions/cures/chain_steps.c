/* chain-steps: pass data on without the temporary files. */
#include "actions/commands.h"
#include "actions/cure.h"

static void say_chain(const Phrase *phrase, GString *text)
{
    phrase_fill(phrase,
                phrase->library == LIBRARY_CDO
                    ? "Chain their operators in one command."
                    : "Make the steps one program, and pass the values{? ({size})?} on in memory, "
                      "a slab at a time if need be. Or use a pipe.",
                text);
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
