/* Text for people: wrapped to the width, coloured on a terminal, and safe whatever names it holds.
 */
#ifndef DAYU_REPORT_TERMINAL_H
#define DAYU_REPORT_TERMINAL_H

#include "base/base.h"

#include <stdio.h>

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_WARNING,
    STYLE_NOTE,
    STYLE_GOOD,
    STYLE_CODE
} Style;

typedef struct {
    FILE *output;
    int width;
    bool colour;
    int column, indent;
} Terminal;

Terminal terminal_for(FILE *output);

/* Adds words to the current paragraph, whose further lines start at terminal->indent. Spaces at the
 * start and between words are kept, except where a line breaks. */
void terminal_put(Terminal *terminal, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Starts a paragraph with `label` at the margin and its text at `indent`. */
void terminal_begin(Terminal *terminal, int indent, Style style, const char *label);

/* A whole paragraph of plain text. */
void terminal_put_line(Terminal *terminal, int indent, Style style, const char *label,
                       const char *text);

/* A whole line that is never broken, so that it can be pasted. */
void terminal_put_code(Terminal *terminal, int indent, const char *code);

/* Ends the paragraph; without one, leaves an empty line. */
void terminal_end(Terminal *terminal);

#endif
