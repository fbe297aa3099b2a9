#include "doctor/checkup.h"

#include "base/words.h"
#include "report/terminal.h"

#include <unistd.h>

enum { MOST_OF_A_KIND = 8, TEXT_INDENT = 11 };

static const struct {
    const char *name;
    Style style;
} verdicts[] = {
    [VERDICT_OK] = {"ok", STYLE_GOOD},
    [VERDICT_NOTE] = {"note", STYLE_NOTE},
    [VERDICT_WARNING] = {"warning", STYLE_WARNING},
};

static void remark_free(void *data)
{
    Remark *each = data;
    g_free(each->message);
    g_free(each);
}

Checkup *checkup_new(void)
{
    Checkup *checkup = g_new0(Checkup, 1);
    checkup->remarks = g_ptr_array_new_with_free_func(remark_free);
    return checkup;
}

void checkup_free(Checkup *checkup)
{
    g_ptr_array_unref(checkup->remarks);
    g_free(checkup);
}

void remark(Checkup *checkup, Verdict verdict, const char *code, const char *advice,
            const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    int of_its_kind = 0;
    FOR_EACH (Remark, earlier, checkup->remarks) {
        if (g_str_equal(earlier->message, message))
            return;
        of_its_kind += g_str_equal(earlier->code, code);
    }
    if (of_its_kind > MOST_OF_A_KIND)
        return;
    Remark *added = g_new(Remark, 1);
    *added = (Remark){verdict, checkup->section, code, NULL, advice};
    added->message = of_its_kind < MOST_OF_A_KIND
                         ? g_steal_pointer(&message)
                         : g_strdup_printf("More of %s, not listed.", code);
    g_ptr_array_add(checkup->remarks, added);
}

guint checkup_count(const Checkup *checkup, Verdict verdict)
{
    guint count = 0;
    FOR_EACH (Remark, each, checkup->remarks)
        count += each->verdict == verdict;
    return count;
}

static void write_remark(Terminal *terminal, const Remark *each, const Remark *next)
{
    g_autofree char *label = g_strconcat("  ", verdicts[each->verdict].name, NULL);
    terminal_begin(terminal, TEXT_INDENT, verdicts[each->verdict].style, label);
    terminal_put(terminal, STYLE_PLAIN, "%s", each->message);
    terminal_end(terminal);
    if (each->advice && !(next && next->advice == each->advice)) {
        terminal_begin(terminal, TEXT_INDENT, STYLE_PLAIN, "");
        terminal_put(terminal, STYLE_BOLD, "To do:");
        terminal_put(terminal, STYLE_PLAIN, " %s", each->advice);
        terminal_end(terminal);
    }
}

void checkup_write_text(const Checkup *checkup, FILE *output)
{
    Terminal terminal = terminal_for(output);
    /* A diagnosis is searched in job logs, and its paths are copied from there. */
    if (!isatty(fileno(output)))
        terminal.width = G_MAXINT;
    const char *section = NULL;
    FOR_EACH (Remark, each, checkup->remarks) {
        if (g_strcmp0(section, each->section) != 0) {
            if (section)
                terminal_end(&terminal);
            section = each->section;
            terminal_put(&terminal, STYLE_BOLD, "%c%s", g_ascii_toupper(*section), section + 1);
            terminal_end(&terminal);
        }
        bool is_last = each_index + 1 == checkup->remarks->len;
        write_remark(&terminal, each, is_last ? NULL : checkup->remarks->pdata[each_index + 1]);
    }
    guint warnings = checkup_count(checkup, VERDICT_WARNING);
    fprintf(output, "\n%s.\n", warnings ? say_count(warnings, "warning").text : "No warnings");
}

void checkup_write_json(const Checkup *checkup, FILE *output)
{
    json_t *checks = json_array();
    FOR_EACH (Remark, each, checkup->remarks)
        json_array_append_new(checks, json_pack("{ss ss ss so ss?}", "section", each->section,
                                                "code", each->code, "verdict",
                                                verdicts[each->verdict].name, "message",
                                                text_json(each->message), "advice", each->advice));
    json_t *root = json_pack("{si so}", "format", 1, "checks", checks);
    json_dumpf(root, output, JSON_INDENT(2));
    fputc('\n', output);
    json_decref(root);
}
