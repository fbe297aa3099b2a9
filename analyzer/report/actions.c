#include "report/actions.h"

#include "actions/commands.h"
#include "actions/places.h"
#include "actions/spelling.h"
#include "facts/blind/spots.h"
#include "report/sites.h"
#include "report/summary.h"

enum { INDENT = 12, MOST_EXPLAINED = 3, MOST_NAMED = 6, MOST_COMMAND_CHARACTERS = 160 };

/* From here on, a run with no action is not told that its time is elsewhere. */
#define MUCH_IO 0.25

static json_t *change_json(const Action *action)
{
    g_autofree char *change = g_strjoin("\n", action->sentence, action->code, NULL);
    return text_json(change);
}

const GPtrArray *action_unseen(const Action *action)
{
    FOR_EACH (Finding, finding, action->findings)
        if ((finding->confidence != CONFIDENCE_CERTAIN || finding->removes_steps) &&
            finding->unseen->len)
            return finding->unseen;
    return NULL;
}

json_t *action_json(const Action *action)
{
    json_t *objects = json_array(), *steps = json_array();
    FOR_EACH_VALUE (Subject, subject, action->subjects)
        json_array_append_new(objects, subject_json(subject->file, subject->dataset));
    FOR_EACH (Step, step, action->steps)
        json_array_append_new(steps, text_json(step->id));
    const Finding *lead = action->findings->pdata[0];
    return json_pack("{ss ss so so so so ss sf sb sb sf sI sI sb so so so}", "id", action->id,
                     "kind", action->cure->action, "title", text_json(action->title), "change",
                     change_json(action), "code", text_json(action->code), "why",
                     text_json(lead->message), "confidence", confidence_name(action->confidence),
                     "seconds", action->seconds, "up_to", action->up_to, "at_scale",
                     action->at_scale, "share", action->share, "bytes", (json_int_t)action->bytes,
                     "stored_bytes", (json_int_t)action->stored_bytes, "tunable", action->tunable,
                     "objects", objects, "steps", steps, "sites", sites_json(action->sites));
}

static Words say_share(double share)
{
    Words words;
    if (share < 0.01)
        g_strlcpy(words.text, "under 1%", sizeof words.text);
    else
        g_snprintf(words.text, sizeof words.text, "%.0f%%", MIN(100 * share, 99));
    return words;
}

char *say_saving(const Action *action)
{
    GString *text = g_string_new(NULL);
    if (action->share >= 0.01)
        g_string_printf(text, "saves %s%s (%s)", action->up_to ? "up to " : "",
                        say_seconds(action->seconds).text, say_share(action->share).text);
    if (action->stored_bytes > 0)
        g_string_append_printf(text, "%s %s on disk", text->len ? " and" : "saves",
                               say_bytes(action->stored_bytes).text);
    if (action->at_scale)
        g_string_append_printf(text, "%s on many nodes and a parallel file system",
                               text->len ? ", and more" : "pays");
    return g_string_free(text, FALSE);
}

static double io_share(const Actions *actions)
{
    return actions->run_seconds > 0 ? actions->io_seconds / actions->run_seconds : 0;
}

char *say_io_share(const Analysis *analysis)
{
    const Actions *actions = analysis->actions;
    return g_strdup_printf("I/O takes %s (%s) of this run's %s.",
                           say_seconds(actions->io_seconds).text, say_share(io_share(actions)).text,
                           say_seconds(actions->run_seconds).text);
}

static bool leaves_rules_out(const Analysis *analysis)
{
    const Settings *settings = analysis->facts->settings;
    return (settings->only && *settings->only) || (settings->ignore && *settings->ignore);
}

static bool all_is_well(const Analysis *analysis)
{
    return !analysis->actions->list->len && !facts_blind_spots(analysis->facts)->len &&
           io_share(analysis->actions) < MUCH_IO && !summary_count_mapped(analysis->workflow);
}

char *say_outlook(const Analysis *analysis)
{
    const Actions *actions = analysis->actions;
    guint count = actions->list->len;
    if (!count && leaves_rules_out(analysis) && !facts_blind_spots(analysis->facts)->len)
        return g_strdup("The chosen rules show no change that would pay.");
    if (all_is_well(analysis))
        return g_strdup("No change to it would pay: the time is elsewhere.");
    if (!count && facts_blind_spots(analysis->facts)->len)
        return g_strdup("What was seen is not enough to advise a change.");
    if (!count && summary_count_mapped(analysis->workflow))
        return g_strdup(
            "That leaves out the library's own time, and shows no change that would pay.");
    if (!count)
        return g_strdup("No known change would shorten that.");
    if (actions->saved_seconds < 0.01 * actions->run_seconds)
        return g_strdup_printf("%s worth making, though not for this run's time.",
                               count > 1 ? "These changes are" : "This change is");
    return g_strdup_printf("After %s the run would take about %s.", say_count(count, "change").text,
                           say_seconds(actions->run_seconds - actions->saved_seconds).text);
}

void actions_put_verdict(const Analysis *analysis, Terminal *terminal)
{
    g_autofree char *share = say_io_share(analysis), *outlook = say_outlook(analysis);
    terminal_put(terminal, STYLE_BOLD, "%s ", share);
    terminal_put(terminal, all_is_well(analysis) ? STYLE_GOOD : STYLE_BOLD, "%s", outlook);
    terminal_end(terminal);
}

static void put_title(Terminal *terminal, const Action *action)
{
    g_autofree char *label = g_strdup_printf("%u.", action->number), *saving = say_saving(action);
    terminal_begin(terminal, 3, STYLE_WARNING, label);
    terminal_put(terminal, STYLE_BOLD, "%s", action->title);
    if (*saving)
        terminal_put(terminal, STYLE_GOOD, ": %s", saving);
    terminal_end(terminal);
}

static void put_command(Terminal *terminal, const Step *step)
{
    g_autofree char *typed =
        library_is_tool(library_at(NULL, step)) ? command_as_typed(step) : NULL;
    g_autofree char *valid = text_printable(typed ? typed : step_command(step));
    g_autofree char *start =
        g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), MOST_COMMAND_CHARACTERS));
    terminal_begin(terminal, INDENT, STYLE_DIM, "   in");
    terminal_put(terminal, STYLE_PLAIN, "%s%s", start, strlen(start) < strlen(valid) ? "..." : "");
    terminal_end(terminal);
}

static void put_line(Terminal *terminal, const Workflow *workflow, const char *label,
                     const Frame *frame, guint others)
{
    g_autofree char *place = say_frame(workflow, frame);
    terminal_begin(terminal, INDENT, STYLE_DIM, label);
    terminal_put(terminal, STYLE_PLAIN, "%s", place);
    if (others)
        terminal_put(terminal, STYLE_DIM, " (and %s)", say_count(others, "more line").text);
    if (frame->text)
        terminal_put(terminal, STYLE_DIM, ": %.*s", MOST_COMMAND_CHARACTERS, frame->text);
    terminal_end(terminal);
}

/* A tool has no line of source: its command is what the user wrote. */
static void put_place(Terminal *terminal, const Workflow *workflow, const Action *action)
{
    const Site *site = action->sites->len ? action->sites->pdata[0] : NULL;
    if (!site || !(site->frame->line || site->frame->function)) {
        put_command(terminal, action->steps->pdata[0]);
        return;
    }
    put_line(terminal, workflow, "   at", site->frame, action->sites->len - 1);
    const Frame *entry = site_entry(site);
    if (entry)
        put_line(terminal, workflow, "   from", entry, 0);
}

static void put_change(Terminal *terminal, const Action *action)
{
    terminal_begin(terminal, INDENT, STYLE_DIM, "   change");
    terminal_put(terminal, STYLE_PLAIN, "%s%s", action->sentence,
                 action->tunable ? " Or edit nothing, and run it with dayu-run --tune." : "");
    terminal_end(terminal);
    g_auto(GStrv) lines = g_strsplit(action->code ? action->code : "", "\n", -1);
    for (char **line = lines; *line; line++)
        terminal_put_code(terminal, INDENT + 2, *line);
}

static void put_evidence(Terminal *terminal, const Action *action)
{
    const Finding *lead = action->findings->pdata[0];
    terminal_begin(terminal, INDENT, STYLE_DIM, "   why");
    terminal_put(terminal, STYLE_PLAIN, "%s", lead->message);
    if (lead->evidence->len)
        terminal_put(terminal, STYLE_PLAIN, " %s", (char *)lead->evidence->pdata[0]);
    if (action->findings->len > 1)
        terminal_put(terminal, STYLE_DIM, " (%s like this.)",
                     say_count(action->findings->len, "finding").text);
    terminal_end(terminal);
    const GPtrArray *unseen = action_unseen(action);
    if (unseen)
        terminal_put_line(terminal, INDENT, STYLE_DIM, "   not seen", unseen->pdata[0]);
}

void actions_put_text(const Analysis *analysis, bool in_full, Terminal *terminal)
{
    const GPtrArray *list = analysis->actions->list;
    FOR_EACH (Action, action, list) {
        bool explained = in_full || action_index < MOST_EXPLAINED;
        if (!in_full && action_index == MOST_NAMED) {
            terminal_put(terminal, STYLE_DIM, "And %s more.",
                         say_number(list->len - MOST_NAMED).text);
            terminal_end(terminal);
            break;
        }
        if (explained || action_index == MOST_EXPLAINED)
            terminal_end(terminal);
        put_title(terminal, action);
        put_place(terminal, analysis->workflow, action);
        if (explained) {
            put_change(terminal, action);
            put_evidence(terminal, action);
        }
    }
}
