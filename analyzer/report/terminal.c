#include "report/terminal.h"

#include "model/wording.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { DEFAULT_WIDTH = 100, LEAST_WIDTH = 30, MOST_WIDTH = 120 };

Terminal terminal_for(FILE *output)
{
    bool is_terminal = isatty(fileno(output));
    const char *columns = g_getenv("COLUMNS"), *no_colour = g_getenv("NO_COLOR");
    gint64 width = columns ? g_ascii_strtoll(columns, NULL, 10) : 0;
    struct winsize window;
    if (is_terminal && width <= 0 && ioctl(fileno(output), TIOCGWINSZ, &window) == 0)
        width = window.ws_col;
    return (Terminal){
        .output = output,
        .width = width > 0 ? (int)CLAMP(width, LEAST_WIDTH, MOST_WIDTH) : DEFAULT_WIDTH,
        .colour =
            is_terminal && !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
    };
}

static int columns_of(const char *character)
{
    gunichar value = g_utf8_get_char(character);
    return g_unichar_iszerowidth(value) ? 0 : 1 + g_unichar_iswide(value);
}

static void break_line(Terminal *terminal)
{
    fprintf(terminal->output, "\n%*s", terminal->indent, "");
    terminal->column = terminal->indent;
}

/* Only a word that is longer than a whole line is broken. */
static void put_word(Terminal *terminal, int spaces, const char *word, const char *end)
{
    int width = 0;
    for (const char *at = word; at < end; at = g_utf8_next_char(at))
        width += columns_of(at);
    if (terminal->column > terminal->indent &&
        terminal->column + spaces + width > terminal->width) {
        break_line(terminal);
    } else {
        fprintf(terminal->output, "%*s", spaces, "");
        terminal->column += spaces;
    }
    for (const char *at = word; at < end; at = g_utf8_next_char(at)) {
        if (terminal->column + columns_of(at) > terminal->width)
            break_line(terminal);
        fwrite(at, 1, (size_t)(g_utf8_next_char(at) - at), terminal->output);
        terminal->column += columns_of(at);
    }
}

void terminal_put(Terminal *terminal, Style style, const char *format, ...)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "1",    [STYLE_DIM] = "2",   [STYLE_WARNING] = "1;31",
        [STYLE_NOTE] = "1;36", [STYLE_GOOD] = "32", [STYLE_CODE] = "36"};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = text_printable(raw);

    bool styled = terminal->colour && style != STYLE_PLAIN;
    if (styled)
        fprintf(terminal->output, "\033[%sm", codes[style]);
    for (const char *at = text; *at;) {
        const char *word = at + strspn(at, " ");
        const char *end = word + strcspn(word, " ");
        put_word(terminal, (int)(word - at), word, end);
        at = end;
    }
    if (styled)
        fputs("\033[0m", terminal->output);
}

void terminal_begin(Terminal *terminal, int indent, Style style, const char *label)
{
    terminal->indent = MIN(indent, terminal->width / 2);
    terminal_put(terminal, style, "%s", label);
    int padding = MAX(terminal->indent - terminal->column, *label != '\0');
    fprintf(terminal->output, "%*s", padding, "");
    terminal->column += padding;
}

void terminal_put_line(Terminal *terminal, int indent, Style style, const char *label,
                       const char *text)
{
    terminal_begin(terminal, indent, style, label);
    terminal_put(terminal, STYLE_PLAIN, "%s", text);
    terminal_end(terminal);
}

void terminal_put_code(Terminal *terminal, int indent, const char *code)
{
    Terminal endless = *terminal;
    endless.width = INT_MAX;
    terminal_begin(&endless, indent, STYLE_PLAIN, "");
    terminal_put(&endless, STYLE_CODE, "%s", code);
    terminal_end(&endless);
}

void terminal_end(Terminal *terminal)
{
    fputc('\n', terminal->output);
    terminal->column = terminal->indent = 0;
}
