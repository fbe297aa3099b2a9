#include "report/text.h"
#include "facts/keep.h"
#include "facts/unread.h"

#include "actions/cure.h"
#include "report/plan.h"
#include "report/summary.h"
#include "report/terminal.h"

enum { FINDING_INDENT = 12, MOST_EXPLAINED = 4, MOST_NAMED = 8 };

typedef struct {
    const Analysis *analysis;
    Terminal terminal;
    bool in_full;
} Page;

static void put_line(Page *page, const char *label, Style style, const char *text)
{
    terminal_begin(&page->terminal, FINDING_INDENT, STYLE_DIM, label);
    terminal_put(&page->terminal, style, "%s", text);
    terminal_end(&page->terminal);
}

static void put_sentences(Page *page, const char *label, const GPtrArray *sentences, guint most)
{
    if (!sentences->len)
        return;
    terminal_begin(&page->terminal, FINDING_INDENT, STYLE_DIM, label);
    FOR_EACH (char, sentence, sentences)
        if (sentence_index < most)
            terminal_put(&page->terminal, STYLE_PLAIN, "%s%s", sentence_index ? " " : "", sentence);
    terminal_end(&page->terminal);
}

static void put_heading(Page *page, const GPtrArray *group)
{
    const Finding *first = g_ptr_array_index(group, 0);
    int64_t bytes = 0;
    double seconds = 0;
    FOR_EACH (Finding, finding, group) {
        bytes += finding->bytes;
        seconds += finding->seconds;
    }
    Terminal *terminal = &page->terminal;
    terminal_begin(terminal, FINDING_INDENT,
                   first->severity == SEVERITY_WARNING ? STYLE_WARNING : STYLE_NOTE,
                   severity_name(first->severity));
    terminal_put(terminal, STYLE_BOLD, "%s", first->rule);
    terminal_put(terminal, STYLE_PLAIN, " (%s)", confidence_name(first->confidence));
    if (group->len > 1)
        terminal_put(terminal, STYLE_PLAIN, " %s alike", say_number(group->len).text);
    if (bytes > 0 && seconds > 0)
        terminal_put(terminal, STYLE_GOOD, "  saves %s and %s", say_bytes(bytes).text,
                     say_seconds(seconds).text);
    else if (bytes > 0 || seconds > 0)
        terminal_put(terminal, STYLE_GOOD, "  saves %s",
                     bytes > 0 ? say_bytes(bytes).text : say_seconds(seconds).text);
}

static const char *say_subject(const Workflow *workflow, const Finding *finding)
{
    if (!finding->subjects->len)
        return say_steps(workflow, finding->steps);
    const Subject *subject = &g_array_index(finding->subjects, Subject, 0);
    return subject->dataset ? say_dataset(workflow, subject->dataset)
                            : say_file(workflow, subject->file);
}

static void put_message(Page *page, const GPtrArray *group)
{
    const Workflow *workflow = page->analysis->workflow;
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    const char *first = say_subject(workflow, g_ptr_array_index(group, 0));
    FOR_EACH (Finding, finding, group) {
        if (!finding_index)
            continue;
        /* Steps that do the same to one dataset are told apart by their names. */
        const char *subject = say_subject(workflow, finding);
        bool by_step = finding->steps->len && g_str_equal(subject, first);
        g_ptr_array_add(others, (char *)(by_step ? say_steps(workflow, finding->steps) : subject));
    }
    terminal_begin(&page->terminal, FINDING_INDENT, STYLE_PLAIN, "");
    terminal_put(&page->terminal, STYLE_PLAIN, "%s",
                 ((Finding *)g_ptr_array_index(group, 0))->message);
    if (others->len)
        terminal_put(&page->terminal, STYLE_PLAIN, " Likewise %s.", say_list(workflow, others));
    terminal_end(&page->terminal);
}

static void explain_group(Page *page, const GPtrArray *group)
{
    const Finding *first = g_ptr_array_index(group, 0);
    put_heading(page, group);
    terminal_end(&page->terminal);
    put_message(page, group);
    put_sentences(page, "  evidence", first->evidence, page->in_full ? G_MAXUINT : 1);
    if (page->in_full || first->confidence != CONFIDENCE_CERTAIN)
        put_sentences(page, "  not seen", first->unseen, page->in_full ? G_MAXUINT : 1);
    g_autofree char *advice = say_advice(page->analysis->workflow, first);
    put_line(page, "  change", STYLE_PLAIN, advice);
}

static void name_group(Page *page, const GPtrArray *group)
{
    put_heading(page, group);
    terminal_put(&page->terminal, STYLE_PLAIN, "  %s",
                 say_subject(page->analysis->workflow, g_ptr_array_index(group, 0)));
    terminal_end(&page->terminal);
}

/* Brief, it explains the first findings, one of each rule, and names the others. */
static void put_findings(Page *page)
{
    g_autoptr(GPtrArray) groups = findings_group_alike(page->analysis->findings);
    g_autoptr(GHashTable) explained_rules = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    FOR_EACH (GPtrArray, group, groups) {
        const Finding *first = g_ptr_array_index(group, 0);
        bool outranked = first->severity == SEVERITY_NOTE && others->len;
        if (page->in_full || (!outranked && g_hash_table_size(explained_rules) < MOST_EXPLAINED &&
                              g_hash_table_add(explained_rules, (char *)first->rule))) {
            terminal_end(&page->terminal);
            explain_group(page, group);
        } else {
            g_ptr_array_add(others, group);
        }
    }
    if (!others->len)
        return;
    terminal_end(&page->terminal);
    FOR_EACH (GPtrArray, group, others)
        if (group_index < MOST_NAMED)
            name_group(page, group);
    terminal_begin(&page->terminal, FINDING_INDENT, STYLE_PLAIN, "");
    if (others->len > MOST_NAMED)
        terminal_put(&page->terminal, STYLE_DIM, "And %s more. ",
                     say_number(others->len - MOST_NAMED).text);
    terminal_put(&page->terminal, STYLE_DIM,
                 "--all gives the evidence and the advice for every finding.");
    terminal_end(&page->terminal);
}

static void put_summary(Page *page)
{
    const Workflow *workflow = page->analysis->workflow;
    Summary summary = summary_of(page->analysis);
    Terminal *terminal = &page->terminal;
    if (summary.warnings)
        terminal_put(terminal, STYLE_WARNING, "%s", say_count(summary.warnings, "warning").text);
    else
        terminal_put(terminal, STYLE_GOOD, summary.notes ? "No warnings" : "No findings");
    if (summary.notes)
        terminal_put(terminal, STYLE_BOLD, " and %s", say_count(summary.notes, "note").text);
    terminal_put(terminal, STYLE_BOLD, " in %s of %s%s.",
                 say_count(workflow->steps->len, "task").text,
                 say_count(workflow->stages->len, "stage").text,
                 workflow->complete ? "" : ", from an incomplete trace");
    terminal_end(terminal);
    terminal_put(
        terminal, STYLE_PLAIN, "They wrote %s and read %s in %s, with %s of I/O in a run of %s.",
        say_bytes(summary.bytes_written).text, say_bytes(summary.bytes_read).text,
        say_count(summary.files, "file").text, say_seconds(time_seconds(summary.io_time)).text,
        say_seconds(time_seconds(workflow->duration)).text);
    terminal_end(terminal);
}

static void put_results(Page *page)
{
    const Analysis *analysis = page->analysis;
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    FOR_EACH (Version, version, facts_results(analysis->facts))
        if (g_hash_table_add(listed, version->dataset->file))
            g_ptr_array_add(files, (char *)say_file(analysis->workflow, version->dataset->file));
    if (!files->len)
        return;
    g_autofree char *text = g_strdup_printf(facts_results_declared(analysis->facts)
                                                ? "%s, as --keep declares."
                                                : "%s, presumably: --keep declares them.",
                                            say_list(analysis->workflow, files));
    put_line(page, "Results", STYLE_PLAIN, text);
}

void report_write_text(const Analysis *analysis, bool in_full, FILE *output)
{
    Page page = {analysis, terminal_for(output), in_full};
    put_summary(&page);
    put_findings(&page);
    terminal_end(&page.terminal);
    plan_put_text(analysis, &page.terminal, FINDING_INDENT);
    put_results(&page);

    g_autoptr(GPtrArray) blind_spots = summary_blind_spots(analysis->workflow);
    if (analysis->workflow->plain_files)
        g_ptr_array_add(blind_spots,
                        g_strdup("Programs that ran untraced. Plain-file reads were traced."));
    put_sentences(&page, "Not seen", blind_spots, G_MAXUINT);
}
