/* A command's arguments, and the options that commands share. */
#ifndef DAYU_CLI_OPTIONS_H
#define DAYU_CLI_OPTIONS_H

#include "cli/command.h"

/* `argv` starts with the command's name. Prints the help and exits if that is asked for. What it
 * puts in the invocation lives until the process ends. */
bool options_parse(const Command *command, char **argv, Invocation *invocation, GError **error);

#endif
