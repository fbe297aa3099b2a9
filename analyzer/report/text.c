#include "report/text.h"
#include "facts/keep.h"
#include "facts/unread.h"

#include "actions/spelling.h"
#include "facts/blind/spots.h"
#include "report/actions.h"
#include "report/hotspots.h"
#include "report/plan.h"
#include "report/summary.h"
#include "report/terminal.h"
#include "report/tuning.h"

enum { INDENT = 12, MOST_HOTSPOTS = 3 };

typedef struct {
    const Analysis *analysis;
    Terminal terminal;
    bool in_full;
} Page;

static void put_sentences(Page *page, const char *label, const GPtrArray *sentences)
{
    if (!sentences->len)
        return;
    terminal_begin(&page->terminal, INDENT, STYLE_DIM, label);
    FOR_EACH (char, sentence, sentences)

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
    terminal_begin(terminal, INDENT,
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
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Finding, finding, group) {
        /* Steps that do the same to one dataset are told apart by their names. */
        const char *subject = say_subject(workflow, finding);
        bool by_step = finding->steps->len && g_str_equal(subject, first);
        const char *words = by_step ? say_steps(workflow, finding->steps) : subject;
        if (g_hash_table_add(said, (char *)words) && finding_index)
            g_ptr_array_add(others, (char *)words);
    }
    terminal_begin(&page->terminal, INDENT, STYLE_PLAIN, "");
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
    put_sentences(page, "  evidence", first->evidence);
    put_sentences(page, "  not seen", first->unseen);
    g_autofree char *advice = say_advice(page->analysis->workflow, first);
    terminal_put_line(&page->terminal, INDENT, STYLE_DIM, "  change", advice);
}

static void put_findings(Page *page)
{
    g_autoptr(GPtrArray) groups = findings_group_alike(page->analysis->findings);
    FOR_EACH (GPtrArray, group, groups) {
        terminal_end(&page->terminal);
        explain_group(page, group);
    }
}

static void put_blind_spots(Page *page)
{
    const GArray *spots = facts_blind_spots(page->analysis->facts);
    FOR_EACH_VALUE (BlindSpot, spot, spots) {
        terminal_begin(&page->terminal, INDENT, STYLE_WARNING, "Blind spot");
        terminal_put(&page->terminal, STYLE_PLAIN, "%s %s", spot->message, spot->advice);
        terminal_end(&page->terminal);
    }
    if (spots->len)
        terminal_end(&page->terminal);
}

static void put_summary(Page *page)
{
    const Workflow *workflow = page->analysis->workflow;
    Summary summary = summary_of(page->analysis);
    Terminal *terminal = &page->terminal;
    guint stages = 0;
    FOR_EACH (Stage, stage, workflow->stages)
        stages += !stage->incidental;
    terminal_begin(terminal, INDENT, STYLE_DIM, "Traced");
    terminal_put(terminal, STYLE_PLAIN, "%s of %s wrote %s and read %s in %s.",
                 say_count(workflow_count_working_steps(workflow), "step").text,
                 say_count(stages, "stage").text, say_bytes(summary.bytes_written).text,
                 say_bytes(summary.bytes_read).text, say_count(summary.files, "file").text);
    if (!page->in_full && summary.warnings + summary.notes)
        terminal_put(terminal, STYLE_DIM, " --all shows %s and %s.",
                     say_count(summary.warnings, "warning").text,
                     say_count(summary.notes, "note").text);
    terminal_end(terminal);
}

static void put_results(Page *page)
{
    const Analysis *analysis = page->analysis;
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(Subject));
    FOR_EACH (Version, version, facts_results(analysis->facts))
        if (g_hash_table_add(listed, version->dataset->file))
            g_array_append_vals(files, &(Subject){version->dataset->file, NULL}, 1);
    if (!files->len)
        return;
    g_autofree char *text = g_strdup_printf(facts_results_declared(analysis->facts)
                                                ? "%s, as --keep declares."
                                                : "%s, presumably: --keep declares them.",
                                            say_files_of(analysis->workflow, files));
    terminal_put_line(&page->terminal, INDENT, STYLE_DIM, "Results", text);
}

void report_write_text(const Analysis *analysis, bool in_full, FILE *output)
{
    Page page = {analysis, terminal_for(output), in_full};
    put_blind_spots(&page);
    actions_put_verdict(analysis, &page.terminal);
    actions_put_text(analysis, in_full, &page.terminal);
    if (in_full)
        put_findings(&page);
    terminal_end(&page.terminal);
    hotspots_put_text(analysis, in_full ? G_MAXUINT : MOST_HOTSPOTS, &page.terminal, INDENT);
    if (in_full)
        plan_put_text(analysis, &page.terminal, INDENT);
    tuning_put_text(analysis->workflow, &page.terminal, INDENT);
    put_summary(&page);
    put_results(&page);

    g_autoptr(GPtrArray) unseen = summary_unseen(analysis->workflow, false);
    if (analysis->workflow->plain_files)
        g_ptr_array_add(unseen, g_strdup("Programs that ran untraced."));
    put_sentences(&page, "Not seen", unseen);
}
