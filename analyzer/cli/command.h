/* A command is a file that defines a Command, and a row in table.h. main.c parses the options,
 * picks the format, opens the output and prints the error. */
#ifndef DAYU_CLI_COMMAND_H
#define DAYU_CLI_COMMAND_H

#include "pipeline/analysis.h"
#include "rules/rule.h"

#include <stdio.h>

typedef enum { STATUS_DONE, STATUS_MATCHED, STATUS_ERROR } Status;

enum {
    TAKES_TRACE = 1,    /* --run, --skew; without arguments, the trace is where dayu-run puts it */
    TAKES_RULES = 2,    /* --keep, --verify, --only, --ignore, --set */
    WRITES_OWN_FILE = 4 /* it gets output_path, and no stream */
};

typedef struct {
    char **arguments; /* NULL-ended */
    int argument_count;
    const char *format;      /* one of the command's */
    const char *output_path; /* NULL: standard output */
    FILE *output;            /* a file appears under its name only if the command succeeds */
    IngestOptions ingest;
    Settings settings;
} Invocation;

typedef struct {
    const char *name;
    const char *usage;                /* its arguments: "TRACE..." */
    const char *summary;              /* a line */
    const char *description;          /* for the end of --help, with an example */
    int min_arguments, max_arguments; /* max -1: any number */
    unsigned flags;
    const char *const *formats;  /* NULL-ended, the default first; NULL: no --format */
    const GOptionEntry *options; /* its own; may be NULL */
    Status (*run)(Invocation *invocation, GError **error);
} Command;

#define COMMAND(name) extern const Command name##_command;
#include "cli/table.h"
#undef COMMAND

/* Analyzes `count` trace folders or files as the options say, and prints the warnings. */
Analysis *invocation_analyze(const Invocation *invocation, char *const *traces, int count,
                             GError **error);

/* Adds to an error about the arguments that the shell may have made them of --keep's pattern. */
void suggest_quoting_keep(GError **error);

enum { FAIL_ON_NOTE, FAIL_ON_WARNING, FAIL_ON_ACTION, FAIL_ON_BLIND, FAIL_ON_KINDS };
typedef struct {
    bool names[FAIL_ON_KINDS];
} FailOn;

/* Takes the values of --fail-on, each a list with commas; NULL if there are none. */
bool fail_on_parse(char **values, FailOn *fail_on, GError **error);
bool fail_on_finding(const FailOn *fail_on, const Finding *finding);

/* Prints a line on standard error. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
