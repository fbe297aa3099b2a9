/* Turns the copies in a file into virtual datasets over their sources. */
#ifndef DAYU_EXPORT_VIEWS_H
#define DAYU_EXPORT_VIEWS_H

#include "copies/copies.h"

#include <stdio.h>

typedef struct {
    Dataset *dataset;
    GArray *pieces; /* CopyPiece, borrowed from the plan's copies */
} View;

typedef struct {
    File *file;
    Copies *copies;
    GPtrArray *views;
    GPtrArray *others; /* Dataset: written by the workflow, and staying as they are */
} ViewPlan;

/* Compares all values. Fails if the file or a source has changed, or nothing in it is a copy. */
ViewPlan *view_plan_new(const Lineage *lineage, const char *path, GError **error);
void view_plan_free(ViewPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ViewPlan, view_plan_free)

/* Writes a new file, and reads it back. On failure nothing is left behind. */
bool views_write_file(const ViewPlan *plan, const char *output, GError **error);

/* A Python script that makes the views under the name `path`. */
bool views_write_script(const ViewPlan *plan, const char *path, FILE *output, GError **error);

/* The way to `path` from `folder`, which are both absolute and resolved. The caller frees it. */
char *path_from(const char *folder, const char *path);

#endif
