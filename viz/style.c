#include "viz/style.h"

#include "model/wording.h"

enum { LABEL_CHARACTERS = 60, MEBIBYTE = 1 << 20 };

const struct Paint palette[COLOUR_COUNT] = {
    [COLOUR_PAPER] = {"paper", "#ffffff"},
    [COLOUR_INK] = {"ink", "#1b2430"},
    [COLOUR_MUTED] = {"muted", "#566273"},
    [COLOUR_LINE] = {"line", "#97a1b0"},
    [COLOUR_STEP] = {"task", "#2b3648"},
    [COLOUR_STEP_INK] = {"task-ink", "#fdfdfe"},
    [COLOUR_STEP_MUTED] = {"task-muted", "#c5cedb"},
    [COLOUR_STEP_MARK] = {"task-mark", "#ffc59e"},
    [COLOUR_FILE] = {"file", "#f1f4f8"},
    [COLOUR_FILE_LINE] = {"file-line", "#d3dae3"},
    [COLOUR_DATA] = {"data", "#fefeff"},
    [COLOUR_WARNING] = {"warning", "#c74a00"},
    [COLOUR_WARNING_FILL] = {"warning-fill", "#fff0e5"},
    [COLOUR_SLOWEST] = {"speed-0", "#3b2a7a"},
    [COLOUR_SLOWEST + 1] = {"speed-1", "#33589f"},
    [COLOUR_SLOWEST + 2] = {"speed-2", "#3a88b8"},
    [COLOUR_SLOWEST + 3] = {"speed-3", "#5cb2c2"},
    [COLOUR_FASTEST] = {"speed-4", "#9fd5cb"},
};

Colour colour_of_transfer(const EdgeLoad *load)
{
    static const double limits[] = {MEBIBYTE, 10.0 * MEBIBYTE, 100.0 * MEBIBYTE, 1024.0 * MEBIBYTE};
    double bandwidth = edge_load_bandwidth(load);
    if (bandwidth <= 0)
        return COLOUR_LINE;
    Colour colour = COLOUR_SLOWEST;
    while (colour < COLOUR_FASTEST && bandwidth >= limits[colour - COLOUR_SLOWEST])
        colour++;
    return colour;
}

/* Graphviz reads entities and backslash escapes, the latter twice in a tooltip. */
static void append_escaped(GString *out, const char *text, const char *end, const char *backslash)
{
    for (const char *next = text; *next && next != end; next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        if (character == '\\')
            g_string_append(out, backslash);
        else if (character == '&')
            g_string_append(out, "&amp;");
        else if (character == '<')
            g_string_append(out, "&lt;");
        else if (character == '>')
            g_string_append(out, "&gt;");
        else if (character == 0xfffe || character == 0xffff) /* XML forbids them */
            g_string_append(out, "\uFFFD");
        else
            g_string_append_unichar(out, character);
    }
}

void label_append(GString *label, const char *text, Colour colour, int points, bool bold)
{
    /* An element with nothing in it is a syntax error. */
    g_autofree char *printable = text_printable(*text ? text : " ");
    g_string_append_printf(label, "<font color=\"%s\" point-size=\"%d\">%s", palette[colour].value,
                           points, bold ? "<b>" : "");
    const char *rest = printable;
    glong length = g_utf8_strlen(printable, -1);
    if (length > LABEL_CHARACTERS) {
        append_escaped(label, rest, g_utf8_offset_to_pointer(rest, LABEL_CHARACTERS / 3), "\\\\");
        g_string_append(label, "…");
        rest = g_utf8_offset_to_pointer(rest, length - LABEL_CHARACTERS * 2 / 3);
    }
    append_escaped(label, rest, NULL, "\\\\");
    g_string_append(label, bold ? "</b></font>" : "</font>");
}

void tooltip_append(GString *tooltip, const char *text)
{
    g_autofree char *printable = text_printable(text);
    if (tooltip->len)
        g_string_append(tooltip, "&#10;");
    append_escaped(tooltip, printable, NULL, "\\\\\\\\");
}
