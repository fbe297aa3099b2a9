/* The user's own CDO and NCO commands, rewritten. A trace keeps a command as words with spaces
 * between, so each of these appends nothing unless it understands every word. */
#ifndef DAYU_ACTIONS_COMMANDS_H
#define DAYU_ACTIONS_COMMANDS_H

#include "actions/phrase.h"

/* One CDO command for the finding's steps, of which each reads the subject before. */
void command_chain_cdo(const Phrase *phrase, GString *code);

/* The command of the one step that reads what ncrcat gathered, given the sources in its place. */
void command_skip_ncrcat(const Phrase *phrase, GString *code);

/* The finding's `ncks -A`, without the temporary copy. */
void command_append_in_place(const Phrase *phrase, GString *code);

/* A tool's command, with the wildcards that the shell expanded put back. The caller frees it. */
char *command_as_typed(const Step *step);

#endif
