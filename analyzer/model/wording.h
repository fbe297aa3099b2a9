/* Numbers and names as people read them. */
#ifndef DAYU_MODEL_WORDING_H
#define DAYU_MODEL_WORDING_H

#include "model/workflow.h"

#include <jansson.h>

/* Returned by value, so that `say_bytes(n).text` can be an argument of printf. Do not keep the
 * pointer past the statement. */
typedef struct {
    char text[64];
} Words;

Words say_bytes(int64_t bytes);                    /* "1.5 MiB" */
Words say_seconds(double seconds);                 /* "320 ms" */
Words say_number(int64_t number);                  /* "12,000" */
Words say_count(int64_t number, const char *noun); /* "1 task", "12,000 tasks" */

/* These live as long as the workflow. */

/* The path from workflow->root, if the file is below it: "out/sim0.h5". */
const char *say_file(const Workflow *workflow, const File *file);

/* "out/sim0.h5:/contact_map", or the file alone if it is a plain one. */
const char *say_dataset(const Workflow *workflow, const Dataset *dataset);

/* The id, or the name alone if the stage has one step. */
const char *say_step(const Step *step);

/* "simulate (12 tasks), train and infer", for a list of distinct steps. */
const char *say_steps(const Workflow *workflow, const GPtrArray *steps);

/* "a, b, c and 9 more", for a list of strings. */
const char *say_list(const Workflow *workflow, const GPtrArray *words);

/* "(512, 64)" */
const char *say_shape(const Workflow *workflow, int rank, const int64_t *lengths);

/* Valid UTF-8 on one line, with invalid bytes and control characters as \xNN. The caller frees it.
 */
char *text_printable(const char *text);

/* A JSON string with only the invalid bytes as \xNN, or null for NULL. */
json_t *text_json(const char *text);

/* {"file": ..., "dataset": ...}; the dataset may be NULL. */
json_t *subject_json(const File *file, const Dataset *dataset);

#endif
