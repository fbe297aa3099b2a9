/* A command's output, which takes its name only once it is whole. */
#ifndef DAYU_CLI_OUTPUT_H
#define DAYU_CLI_OUTPUT_H

#include "cli/command.h"

typedef struct {
    const char *path;
    char *target, *temporary; /* NULL for standard output, a device or a pipe */
    FILE *stream;
} Output;

/* A NULL path is standard output. Refuses to replace a trace or an HDF5 file. */
bool output_open(Output *output, const char *path, GError **error);

/* Discards the file unless `keep`. Fails if anything could not be written. */
bool output_close(Output *output, bool keep, GError **error);

#endif
