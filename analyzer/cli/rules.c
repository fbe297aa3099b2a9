#include "cli/command.h"
#include "report/terminal.h"

#include <string.h>

enum { LIST_INDENT = 24, RULE_INDENT = 12, THRESHOLD_INDENT = 6 };

/* A threshold is named after its rule or the rule's first word; the rest belong to no rule. */
static bool belongs_to(const Threshold *limit, const Rule *rule)
{
    size_t length = strcspn(limit->name, ".");
    return strncmp(limit->name, rule->name, length) == 0 &&
           (rule->name[length] == '\0' || rule->name[length] == '-');
}

/* With no rule, whether it is one of those that several rules share. */
static bool is_listed_under(const Threshold *limit, const Rule *rule)
{
    if (rule)
        return belongs_to(limit, rule);
    for (const Rule *const *other = all_rules; *other; other++)
        if (belongs_to(limit, *other))
            return false;
    return true;
}

static Words say_value(double value, Unit unit)
{
    if (unit == UNIT_BYTES)
        return say_bytes((int64_t)value);
    if (unit == UNIT_SECONDS)
        return say_seconds(value);
    if (unit == UNIT_COUNT && value == (int64_t)value)
        return say_number((int64_t)value);
    Words words;
    g_snprintf(words.text, sizeof words.text, unit == UNIT_RATIO ? "%g%%" : "%g",
               unit == UNIT_RATIO ? 100 * value : value);
    return words;
}

static void put_line(Terminal *terminal, int indent, Style style, const char *label,
                     const char *text)
{
    terminal_begin(terminal, indent, style, label);
    terminal_put(terminal, STYLE_PLAIN, "%s", text);
    terminal_end(terminal);
}

static void put_thresholds(Terminal *terminal, const Settings *settings, const Rule *rule)
{
    for (int id = 0; id < THRESHOLD_COUNT; id++) {
        const Threshold *limit = &default_thresholds[id];
        if (!is_listed_under(limit, rule))
            continue;
        terminal_begin(terminal, 2, STYLE_PLAIN, "");
        terminal_put(terminal, STYLE_BOLD, "%s", limit->name);
        terminal_put(terminal, STYLE_PLAIN, " = %s",
                     say_value(settings->thresholds[id], limit->unit).text);
        terminal_end(terminal);
        put_line(terminal, THRESHOLD_INDENT, STYLE_PLAIN, "", limit->meaning);
    }
}

static void explain(Terminal *terminal, const Settings *settings, const Rule *rule)
{
    terminal_put(terminal, STYLE_BOLD, "%s", rule->name);
    terminal_end(terminal);
    put_line(terminal, RULE_INDENT, STYLE_DIM, "  finds", rule->finds);
    put_line(terminal, RULE_INDENT, STYLE_DIM, "  advises", rule->advises);
    terminal_end(terminal);
    put_line(terminal, 2, STYLE_PLAIN, "", rule->explanation);
    terminal_end(terminal);
    put_thresholds(terminal, settings, rule);
}

static void list(Terminal *terminal, const Settings *settings)
{
    for (const Rule *const *rule = all_rules; *rule; rule++) {
        terminal_begin(terminal, LIST_INDENT, STYLE_BOLD, (*rule)->name);
        terminal_put(terminal, STYLE_PLAIN, "%s.", (*rule)->finds);
        terminal_put(terminal, STYLE_GOOD, " %s.", (*rule)->advises);
        terminal_end(terminal);
    }
    terminal_end(terminal);
    put_line(
        terminal, 0, STYLE_PLAIN, "",
        "`dayu-analyze rules RULE` explains one, with the thresholds that --set changes. These "
        "apply to several:");
    put_thresholds(terminal, settings, NULL);
}

static json_t *thresholds_json(const Settings *settings, const Rule *rule)
{
    json_t *array = json_array();
    for (int id = 0; id < THRESHOLD_COUNT; id++) {
        const Threshold *limit = &default_thresholds[id];
        if (is_listed_under(limit, rule))
            json_array_append_new(array, json_pack("{ss sf sf ss}", "name", limit->name, "value",
                                                   settings->thresholds[id], "default",
                                                   limit->value, "meaning", limit->meaning));
    }
    return array;
}

static void write_json(const Invocation *invocation, const Rule *chosen)
{
    const Settings *settings = &invocation->settings;
    json_t *rules = json_array();
    for (const Rule *const *rule = all_rules; *rule; rule++)
        if (!chosen || chosen == *rule)
            json_array_append_new(
                rules, json_pack("{ss ss ss ss so}", "name", (*rule)->name, "finds", (*rule)->finds,
                                 "advises", (*rule)->advises, "explanation", (*rule)->explanation,
                                 "thresholds", thresholds_json(settings, *rule)));
    json_t *root =
        json_pack("{so so}", "rules", rules, "thresholds", thresholds_json(settings, NULL));
    json_dumpf(root, invocation->output, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    fputc('\n', invocation->output);
    json_decref(root);
}

static Status run(Invocation *invocation, GError **error)
{
    const Rule *rule = NULL;
    if (invocation->argument_count > 0) {
        rule = rule_named(invocation->arguments[0], error);
        if (!rule)
            return STATUS_ERROR;
    }
    Terminal terminal = terminal_for(invocation->output);
    if (g_str_equal(invocation->format, "json"))
        write_json(invocation, rule);
    else if (rule)
        explain(&terminal, &invocation->settings, rule);
    else
        list(&terminal, &invocation->settings);
    return STATUS_DONE;
}

const Command rules_command = {
    .name = "rules",
    .usage = "[RULE]",
    .summary = "List the rules, or explain one with its thresholds",
    .description = "Examples:\n"
                   "  dayu-analyze rules\n"
                   "  dayu-analyze rules small-io",
    .min_arguments = 0,
    .max_arguments = 1,
    .flags = TAKES_RULES,
    .formats = (const char *const[]){"text", "json", NULL},
    .run = run,
};
