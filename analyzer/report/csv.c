#include "report/csv.h"

#include "model/wording.h"

#include <string.h>

/* Spreadsheets skip leading blanks before they look for a formula. */
static bool starts_formula(const char *text)
{
    if (*text == '\t' || *text == '\r')
        return true;
    text += strspn(text, " \t\r\n");
    return *text && strchr("=+-@", *text);
}

void csv_append_text(GString *row, const char *text)
{
    if (!text)
        return;
    json_t *valid = text_json(text);
    g_string_append(row, starts_formula(text) ? "\"'" : "\"");
    for (const char *next = json_string_value(valid); *next; next++) {
        if (*next == '"')
            g_string_append_c(row, '"');
        g_string_append_c(row, *next);
    }
    g_string_append_c(row, '"');
    json_decref(valid);
}
