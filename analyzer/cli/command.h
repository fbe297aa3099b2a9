/* A command is a file that defines a Command, and a row in table.h. main.c parses the options,
 * picks the format, opens the output and prints the error. */
#ifndef DAYU_CLI_COMMAND_H
#define DAYU_CLI_COMMAND_H

#include "pipeline/analysis.h"
#include "rules/rule.h"

#include <stdio.h>

typedef enum { STATUS_DONE, STATUS_MATCHED, STATUS_ERROR } Status;

enum {
    TAKES_TRACE = 1,    /* --run, --skew */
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

/* The least severity that --fail-on names: above all if `word` is NULL, and -1 on an error. */
int failing_severity(const char *word, GError **error);

/* Prints a line on standard error. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
