/* Cells of CSV (RFC 4180) that a spreadsheet takes for text. */
#ifndef DAYU_REPORT_CSV_H
#define DAYU_REPORT_CSV_H

#include <glib.h>

/* Appends `text` as one cell, without a separator: quoted, as valid UTF-8, and behind an apostrophe
 * if it would otherwise be a formula. NULL is an empty cell. */
void csv_append_text(GString *row, const char *text);

#endif
