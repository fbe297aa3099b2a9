/* The parts of the HTML report's data. viz/web/data.js reads them. */
#ifndef DAYU_VIZ_PAGE_H
#define DAYU_VIZ_PAGE_H

#include "viz/figure.h"
#include "viz/stretches.h"

/* One attempt at the data. If it comes out too large, the next has a lower limit. */
typedef struct {
    const Analysis *analysis;
    const Workflow *workflow;
    guint limit;                         /* rows of one table; all else is in proportion */
    GPtrArray *steps, *files, *datasets; /* that are listed, the weightiest first */
    GHashTable *listed;                  /* the same, as one set */
    GHashTable *group_of;                /* Finding -> 1 + the place of its group on the page */
    json_t *strings;
    GHashTable *string_places;
} Page;

/* The place of `text`, made printable, among the page's strings; null for NULL. */
json_t *page_string(Page *page, const char *text);

void page_choose_rows(Page *page);
void page_add_tables(Page *page, json_t *data);
json_t *page_remarks(const Page *page); /* warnings, results and what was not seen */
json_t *page_findings(Page *page);
json_t *page_figure(Page *page, const Figure *figure);

/* What the requests touched, by the index of the file. */
Stretches *page_survey(const Workflow *workflow);
void page_survey_free(const Workflow *workflow, Stretches *survey);
json_t *page_maps(Page *page, const Stretches *survey);

#endif
