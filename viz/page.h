/* The parts of the HTML report's data, which viz/web/data.js reads. Whatever the JSON report has
 * too is made by that report's own functions, and keeps its field names. */
#ifndef DAYU_VIZ_PAGE_H
#define DAYU_VIZ_PAGE_H

#include "viz/figure.h"
#include "viz/stretches.h"

typedef struct {
    guint warnings, notes;
    const Finding *last; /* that was counted */
} Mentions;

/* One attempt at the data. If it comes out too large, the next has a lower limit. */
typedef struct {
    const Analysis *analysis;
    const Workflow *workflow;
    guint limit;                         /* rows of one table; all else is in proportion */
    GPtrArray *steps, *files, *datasets; /* that are listed, the weightiest first */
    GHashTable *listed;                  /* the same, as one set */
    GHashTable *mentions;                /* a step, file or dataset -> Mentions by findings */
    json_t *strings;
    GHashTable *string_places;
} Page;

/* The place of `text`, made printable, among the page's strings; null for NULL. */
json_t *page_string(Page *page, const char *text);

/* Takes over an array of objects with the same fields, and returns it in a fraction of the bytes,
 * as {"columns", "rows"}. A column whose name starts with "$" holds places of strings. */
json_t *page_pack(Page *page, json_t *objects);

/* Returns `object`, with "steps", "files" and "datasets": the indexes of those that are listed. */
json_t *with_members(json_t *object, const Page *page, const GPtrArray *steps,
                     const GPtrArray *files, const GPtrArray *datasets);

/* A file is mentioned by the findings on its datasets too. */
GHashTable *count_mentions(const GPtrArray *findings);

void page_choose_rows(Page *page);

/* A file has a row of its own unless it is one of a store's chunks, which are too many. */
bool file_has_row(File *file);

/* Each of these adds its fields to `data`. */
void page_add_advice(const Page *page, json_t *data);
void page_add_tables(Page *page, json_t *data);
void page_add_figures(const Page *page, const GPtrArray *figures, json_t *data);
void page_add_maps(Page *page, const Stretches *survey, json_t *data);

/* What the requests touched, by the index of the file. */
Stretches *page_survey(const Lineage *lineage);
void page_survey_free(const Workflow *workflow, Stretches *survey);

#endif
