/* A change between two runs, as text and as JSON. */
#include "model/wording.h"
#include "report/actions.h"
#include "report/change.h"
#include "report/json.h"
#include "report/terminal.h"

enum { INDENT = 12, MOST_SHOWN = 20 };

static const struct {
    const char *name, *label, *remark;
    Style style;
} outcomes[OUTCOMES] = {
    [OUTCOME_RESOLVED] = {"resolved", "Resolved", "", STYLE_GOOD},
    [OUTCOME_INTRODUCED] = {"introduced", "Introduced", "", STYLE_WARNING},
    [OUTCOME_REMAINS] = {"remains", "Remains", "", STYLE_NOTE},
    [OUTCOME_COST_STAYED] = {"cost-stayed", "Cost stays", " It is no longer advised.", STYLE_NOTE},
    [OUTCOME_SURFACED] = {"surfaced", "Next", " It was not advised before.", STYLE_NOTE},
    [OUTCOME_UNPROVEN] = {"unproven", "Unproven", " The later trace shows less of its run.",
                          STYLE_NOTE},
};

static Words say_time(int64_t time)
{
    return say_seconds(time_seconds(time));
}

static void put_measure(Terminal *terminal, const char *label, Words (*say)(int64_t),
                        int64_t before, int64_t after)
{
    if (before == 0 && after == 0)
        return;
    terminal_begin(terminal, INDENT, STYLE_DIM, label);
    terminal_put(terminal, STYLE_PLAIN, "%10s -> %s", say(before).text, say(after).text);
    if (before > 0 && after > 0 && before >= 1.1 * after)
        terminal_put(terminal, STYLE_GOOD, "  (%.1fx less)", (double)before / after);
    else if (before > 0 && after >= 1.1 * before)
        terminal_put(terminal, STYLE_WARNING, "  (%.1fx more)", (double)after / before);
    terminal_end(terminal);
}

static void put_stage(Terminal *terminal, const StageChange *stage)
{
    const Totals *before = &stage->totals[BEFORE], *after = &stage->totals[AFTER];
    terminal_begin(terminal, 0, STYLE_PLAIN, "");
    terminal_put(terminal, STYLE_BOLD, "%s", stage->name ? stage->name : "The whole run");
    if (!before->steps || !after->steps)
        terminal_put(terminal, STYLE_PLAIN, before->steps ? " (gone)" : " (new)");
    else if (before->steps != after->steps)
        terminal_put(terminal, STYLE_PLAIN, " (%s, was %s)", say_count(after->steps, "step").text,
                     say_number(before->steps).text);
    terminal_end(terminal);

    if (!stage->name)
        put_measure(terminal, "  time", say_time, before->duration, after->duration);
    put_measure(terminal, "  I/O time", say_time, before->io_time, after->io_time);
    put_measure(terminal, "  read", say_bytes, before->calls[TRACE_READ].bytes,
                after->calls[TRACE_READ].bytes);
    put_measure(terminal, "  written", say_bytes, before->calls[TRACE_WRITE].bytes,
                after->calls[TRACE_WRITE].bytes);
    put_measure(terminal, "  calls", say_number, totals_calls(before), totals_calls(after));
}

static void put_line(Terminal *terminal, Style style, const char *label, const char *text)
{
    terminal_begin(terminal, INDENT, style, label);
    terminal_put(terminal, STYLE_PLAIN, "%s", text);
    terminal_end(terminal);
}

static void put_findings(Terminal *terminal, Style style, const char *label,
                         const GPtrArray *findings)
{
    g_autoptr(GPtrArray) groups = findings_group_alike(findings);
    FOR_EACH (GPtrArray, group, groups) {
        const Finding *first = g_ptr_array_index(group, 0);
        terminal_begin(terminal, INDENT, style, label);
        if (group_index == MOST_SHOWN) {
            terminal_put(terminal, STYLE_DIM, "And %s more, which the JSON lists.",
                         say_number(groups->len - MOST_SHOWN).text);
            terminal_end(terminal);
            break;
        }
        terminal_put(terminal, STYLE_BOLD, "%s", first->rule);
        terminal_put(terminal, STYLE_PLAIN, " (%s, %s", severity_name(first->severity),
                     confidence_name(first->confidence));
        if (group->len > 1)
            terminal_put(terminal, STYLE_PLAIN, ", %s alike", say_number(group->len).text);
        terminal_put(terminal, STYLE_PLAIN, ") %s", first->message);
        terminal_end(terminal);
    }
}

static void put_rules(Terminal *terminal, const char *label, const GPtrArray *findings)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Finding, finding, findings)
        if (g_hash_table_add(seen, (char *)finding->rule))
            terminal_put(terminal, STYLE_PLAIN, "%s %s", finding_index ? "," : label,
                         finding->rule);
    if (findings->len)
        terminal_put(terminal, STYLE_PLAIN, ". ");
}

static void put_changed_findings(Terminal *terminal, const Change *change, bool in_full)
{
    if (change->resolved->len + change->introduced->len == 0) {
        put_line(terminal, STYLE_DIM, "Findings", "None went and none is new.");
    } else if (in_full) {
        put_findings(terminal, STYLE_GOOD, "Gone", change->resolved);
        put_findings(terminal, STYLE_WARNING, "New", change->introduced);
    } else {
        terminal_begin(terminal, INDENT, STYLE_DIM, "Findings");
        put_rules(terminal, "Gone:", change->resolved);
        put_rules(terminal, "New:", change->introduced);
        terminal_put(terminal, STYLE_DIM, "--all shows them.");
        terminal_end(terminal);
    }
}

static void put_action(Terminal *terminal, const ActionChange *followed)
{
    const Action *action = followed->actions[followed->actions[AFTER] ? AFTER : BEFORE];
    const Cost *before = &followed->costs[BEFORE], *after = &followed->costs[AFTER];
    terminal_begin(terminal, INDENT, outcomes[followed->outcome].style,
                   outcomes[followed->outcome].label);
    terminal_put(terminal, STYLE_BOLD, "%s", action->title);
    terminal_put(terminal, STYLE_PLAIN, ": %s -> %s %s", say_seconds(before->seconds).text,
                 say_seconds(after->seconds).text, action->cure->in_run_time ? "in all" : "of I/O");
    if (action->cure->drops_data)
        terminal_put(terminal, STYLE_PLAIN, ", %s -> %s written",
                     say_bytes(before->bytes_written).text, say_bytes(after->bytes_written).text);
    terminal_put(terminal, STYLE_PLAIN, ".%s", outcomes[followed->outcome].remark);
    terminal_end(terminal);
}

void change_write_text(const Change *change, bool in_full, FILE *output)
{
    Terminal terminal = terminal_for(output);
    FOR_EACH_VALUE (ActionChange, followed, change->actions)
        put_action(&terminal, followed);
    if (!change->actions->len)
        put_line(&terminal, STYLE_DIM, "Actions", "Neither run has one.");
    terminal_end(&terminal);
    put_stage(&terminal, &change->whole);
    terminal_end(&terminal);
    FOR_EACH_VALUE (StageChange, stage, change->stages)
        put_stage(&terminal, stage);
    terminal_end(&terminal);

    put_changed_findings(&terminal, change, in_full);
    if (!change->analyses[BEFORE]->workflow->complete)
        put_line(&terminal, STYLE_DIM, "Not seen", "The earlier trace is incomplete.");
    if (!change->analyses[AFTER]->workflow->complete)
        put_line(&terminal, STYLE_DIM, "Not seen",
                 "The later trace is incomplete, so gains may not be real.");
    if (change->analyses[BEFORE]->workflow->plain_files !=
        change->analyses[AFTER]->workflow->plain_files)
        put_line(&terminal, STYLE_DIM, "Not seen",
                 "Plain files were traced in only one of the runs.");
    FOR_EACH (char, regression, change->regressions)
        put_line(&terminal, STYLE_WARNING, "Regression", regression);
}

static json_t *totals_json(const Totals *totals)
{
    const Tally *reads = &totals->calls[TRACE_READ], *writes = &totals->calls[TRACE_WRITE];
    return json_pack("{si sf sf sI sI sI sI}", "tasks", totals->steps, "seconds",
                     time_seconds(totals->duration), "io_seconds", time_seconds(totals->io_time),
                     "reads", (json_int_t)reads->count, "writes", (json_int_t)writes->count,
                     "bytes_read", (json_int_t)reads->bytes, "bytes_written",
                     (json_int_t)writes->bytes);
}

static json_t *run_json(const Change *change, Side side)
{
    json_t *run = totals_json(&change->whole.totals[side]);
    json_object_set_new(run, "complete", json_boolean(change->analyses[side]->workflow->complete));
    return run;
}

static json_t *findings_json(const Analysis *analysis, const GPtrArray *findings)
{
    json_t *array = json_array();
    FOR_EACH (Finding, finding, findings)
        json_array_append_new(array, finding_json(analysis, finding));
    return array;
}

static json_t *side_json(const ActionChange *followed, Side side)
{
    const Action *action = followed->actions[side];
    return json_pack("{so? sf sI}", "action", action ? action_json(action) : NULL, "seconds",
                     followed->costs[side].seconds, "bytes_written",
                     (json_int_t)followed->costs[side].bytes_written);
}

static json_t *actions_json(const Change *change)
{
    json_t *array = json_array();
    FOR_EACH_VALUE (ActionChange, followed, change->actions) {
        const Action *action = followed->actions[followed->actions[AFTER] ? AFTER : BEFORE];
        json_array_append_new(
            array,
            json_pack("{ss ss so so so}", "outcome", outcomes[followed->outcome].name, "kind",
                      action->cure->action, "title", text_json(action->title), "before",
                      side_json(followed, BEFORE), "after", side_json(followed, AFTER)));
    }
    return array;
}

void change_write_json(const Change *change, FILE *output)
{
    json_t *stages = json_array(), *regressions = json_array();
    FOR_EACH_VALUE (StageChange, stage, change->stages) {
        const Totals *before = &stage->totals[BEFORE], *after = &stage->totals[AFTER];
        json_array_append_new(stages,
                              json_pack("{so so? so?}", "name", text_json(stage->name), "before",
                                        before->steps ? totals_json(before) : NULL, "after",
                                        after->steps ? totals_json(after) : NULL));
    }
    FOR_EACH (char, regression, change->regressions)
        json_array_append_new(regressions, text_json(regression));

    json_t *root = json_pack(
        "{si so so so so so so so}", "format", 1, "actions", actions_json(change), "before",
        run_json(change, BEFORE), "after", run_json(change, AFTER), "stages", stages, "resolved",
        findings_json(change->analyses[BEFORE], change->resolved), "introduced",
        findings_json(change->analyses[AFTER], change->introduced), "regressions", regressions);
    json_dumpf(root, output, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    fputc('\n', output);
    json_decref(root);
}
