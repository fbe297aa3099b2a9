/* The look of a figure. Bandwidth runs from dark to light within one family of hues, and actions
 * have a sign and an outline of their own, so nothing is lost in grey or to colour blindness. */
#ifndef DAYU_VIZ_STYLE_H
#define DAYU_VIZ_STYLE_H

#include "viz/figure.h"

typedef enum {
    COLOUR_PAPER,
    COLOUR_INK,
    COLOUR_MUTED,
    COLOUR_LINE,
    COLOUR_STEP,
    COLOUR_STEP_INK,
    COLOUR_STEP_MUTED,
    COLOUR_STEP_MARK,
    COLOUR_FILE,
    COLOUR_FILE_LINE,
    COLOUR_DATA,
    COLOUR_WARNING,
    COLOUR_WARNING_FILL,
    COLOUR_SLOWEST, /* each of the following is ten times faster */
    COLOUR_FASTEST = COLOUR_SLOWEST + 4,
    COLOUR_COUNT
} Colour;

/* No two values are equal: the HTML page knows a colour by its value, and themes it by its name. */
extern const struct Paint {
    const char *name, *value;
} palette[COLOUR_COUNT];

Colour colour_of_transfer(const EdgeLoad *load);

/* Appends `text` to a Graphviz HTML-like label, so that it stays text. A long one loses its middle.
 */
void label_append(GString *label, const char *text, Colour colour, int points, bool bold);

/* Appends one line to a tooltip, likewise. */
void tooltip_append(GString *tooltip, const char *text);

/* An HTML-like label that explains what the figure uses. The caller frees it. */
char *legend_of(const Figure *figure);

#endif
