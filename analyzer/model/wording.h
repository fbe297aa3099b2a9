/* The workflow's entities as people read them. */
#ifndef DAYU_MODEL_WORDING_H
#define DAYU_MODEL_WORDING_H

#include "base/words.h"
#include "model/workflow.h"

/* These live as long as the workflow. */

const char *say_format(const Workflow *workflow, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The path from workflow->root, if the file is below it: "out/sim0.h5". */
const char *say_path(const Workflow *workflow, const char *path); /* a part of `path` */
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

/* {"file": ..., "dataset": ...}; the dataset may be NULL. */
json_t *subject_json(const File *file, const Dataset *dataset);

#endif
