/* A change between two runs, as text and as JSON. */
#include "model/wording.h"
#include "report/change.h"
#include "report/json.h"
#include "report/terminal.h"

enum { INDENT = 12, MOST_SHOWN = 20 };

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
        terminal_put(terminal, STYLE_PLAIN, " (%s, was %s)", say_count(after->steps, "task").text,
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

void change_write_text(const Change *change, FILE *output)
{
    Terminal terminal = terminal_for(output);
    put_stage(&terminal, &change->whole);
    terminal_end(&terminal);
    FOR_EACH_VALUE (StageChange, stage, change->stages)
        put_stage(&terminal, stage);
    terminal_end(&terminal);

    put_findings(&terminal, STYLE_GOOD, "Resolved", change->resolved);
    put_findings(&terminal, STYLE_WARNING, "Introduced", change->introduced);
    if (change->resolved->len + change->introduced->len == 0)
        put_line(&terminal, STYLE_DIM, "Findings", "None resolved and none introduced.");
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
        "{si so so so so so so}", "format", 1, "before", run_json(change, BEFORE), "after",
        run_json(change, AFTER), "stages", stages, "resolved",
        findings_json(change->analyses[BEFORE], change->resolved), "introduced",
        findings_json(change->analyses[AFTER], change->introduced), "regressions", regressions);
    json_dumpf(root, output, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    fputc('\n', output);
    json_decref(root);
}
