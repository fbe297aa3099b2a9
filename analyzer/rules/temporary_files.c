/* temporary-files: steps hand their data on through files that serve nothing else. */
#include "facts/keep.h"
#include "findings/savings.h"
#include "model/housekeeping.h"
#include "rules/rule.h"

/* A file that one step wrote for one other. */
typedef struct Link {
    File *file;
    Step *writer, *reader;
    int64_t bytes;
    struct Link *next;
    bool follows;
} Link;

static bool runs_cdo(const Step *step)
{
    FOR_EACH (Opening, opening, step->openings)
        if (opening->site && opening->site->library == LIBRARY_CDO)
            return true;
    return false;
}

static bool is_named_temporary(const File *file)
{
    return g_regex_match_simple("(^|[._-])(te?mp|scratch)([0-9._-]|$)", last_component(file->path),
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Whether one step wrote all of it, and one other read from it. */
static bool passes_on(const Inquiry *inquiry, Link *link)
{
    FOR_EACH (Dataset, dataset, link->file->datasets) {
        if (facts_is_kept(inquiry->facts, dataset) || dataset->mappings)
            return false;
        FOR_EACH (Version, version, dataset_versions(inquiry->lineage, dataset)) {
            if (version->producer != link->writer || version->ambiguous)
                return false;
            link->bytes += version->bytes;
            FOR_EACH (Use, use, version->uses) {
                if (link->reader && use->reader != link->reader)
                    return false;
                link->reader = use->reader;
            }
        }
    }
    return link->reader && !link->reader->incidental && !link->reader->failed &&
           link->reader->began >= link->writer->ended;
}

/* The writer can be folded into the reader only if it works for nobody else. */
static bool serves_reader_alone(const Inquiry *inquiry, const Link *link)
{
    FOR_EACH (Dependency, output, step_flow(inquiry->lineage, link->writer)->outputs)
        FOR_EACH (Use, use, output->uses)
            if (use->version->dataset->file != link->file)
                return false;
    return true;
}

/* Chaining CDO's operators is so slight an edit that the file need not be meant to go. */
static bool is_dispensable(const Link *link, const bool *is_cdo)
{
    const File *file = link->file;
    return file->fate == FATE_REMOVED || file->fate == FATE_REPLACED || is_named_temporary(file) ||
           (is_cdo[link->writer->index] && is_cdo[link->reader->index]);
}

static GArray *find_links(const Inquiry *inquiry)
{
    GArray *links = g_array_new(false, false, sizeof(Link));
    bool *is_cdo = g_new(bool, inquiry->workflow->steps->len);
    FOR_EACH (Step, step, inquiry->workflow->steps)
        is_cdo[step->index] = runs_cdo(step);
    FOR_EACH (File, file, inquiry->workflow->files) {
        Link link = {.file = file, .writer = file->creator};
        /* A file that its reader replaces is being edited. */
        if (link.writer && !link.writer->incidental && !file->whole && !file->in_memory &&
            !file->edited_untraced && passes_on(inquiry, &link) &&
            !(file->successor && file->successor->creator == link.reader) &&
            is_dispensable(&link, is_cdo) &&
            is_cdo[link.writer->index] == is_cdo[link.reader->index] &&
            !file_is_housekeeping(file) && serves_reader_alone(inquiry, &link))
            g_array_append_val(links, link);
    }
    g_free(is_cdo);
    return links;
}

/* Steps that feed one reader may run side by side, which a chain would end. */
static void join_links(const Workflow *workflow, GArray *links)
{
    guint *feeders = g_new0(guint, workflow->steps->len);
    Link **leaving = g_new0(Link *, workflow->steps->len);
    FOR_EACH_VALUE (Link, link, links)
        feeders[link->reader->index]++;
    FOR_EACH_VALUE (Link, link, links) {
        link->follows = feeders[link->reader->index] > 1;
        leaving[link->writer->index] = link->follows ? NULL : link;
    }
    FOR_EACH_VALUE (Link, link, links) {
        link->next = feeders[link->reader->index] > 1 ? NULL : leaving[link->reader->index];
        if (link->next)
            link->next->follows = true;
    }
    g_free(feeders);
    g_free(leaving);
}

static void report(Inquiry *inquiry, const Link *first)
{
    const Workflow *workflow = inquiry->workflow;
    /* One file between two programs may be all that lets them be two. */
    bool is_chain = first->next || runs_cdo(first->writer);
    Finding *finding =
        inquiry_add(inquiry, is_chain ? SEVERITY_WARNING : SEVERITY_NOTE, CONFIDENCE_LIKELY);
    g_autoptr(GPtrArray) names = g_ptr_array_new(), staying = g_ptr_array_new();
    int64_t largest = 0;
    finding_add_step(finding, first->writer);
    for (const Link *link = first; link; link = link->next) {
        finding_add_step(finding, link->reader);
        finding_add_file(finding, link->file);
        finding_save_file(finding, inquiry->facts, link->writer, link->file, 1);
        finding_save_file(finding, inquiry->facts, link->reader, link->file, 1);
        g_ptr_array_add(names, (char *)say_file(workflow, link->file));
        if (link->file->fate == FATE_PRESENT)
            g_ptr_array_add(staying, (char *)say_file(workflow, link->file));
        largest = MAX(largest, link->bytes);
    }
    finding->likeness = g_strdup("");
    finding->message =
        g_strdup_printf("%s hand %s on through %s.", say_count(finding->steps->len, "step").text,
                        say_bytes(finding->bytes).text, say_list(workflow, names));
    finding_add_evidence(finding, "Only the next step reads %s.", first->next ? "each" : "it");
    if (staying->len)
        finding_add_unseen(finding, "Whether you want %s, which the run leaves on disk.",
                           say_list(workflow, staying));
    finding_add_unseen(finding, "Whether a failed run is ever resumed from such a file.");
    finding_advise(finding, (Advice){.kind = ADVICE_CHAIN_STEPS, .bytes = largest});
    finding_doubt_if_run_is_unfinished(finding, workflow);
}

static void run(Inquiry *inquiry)
{
    g_autoptr(GArray) links = find_links(inquiry);
    join_links(inquiry->workflow, links);
    FOR_EACH_VALUE (Link, first, links) {
        int64_t bytes = 0;
        for (const Link *link = first; link && !first->follows; link = link->next)
            bytes += link->bytes;
        if ((double)bytes >= MAX(1, threshold(inquiry, TEMPORARY_MIN_BYTES)))
            report(inquiry, first);
    }
}

const Rule temporary_files_rule = {
    .name = "temporary-files",
    .finds = "Steps hand data on through a chain of temporary files",
    .advises = "Pass it on in memory, or chain the commands",
    .explanation =
        "A file is a link if one step wrote it for one later step and works for no other, and if "
        "the run removes it, its name calls it temporary, or both steps are CDO commands. Two "
        "links in a row, or one between CDO commands, make a warning. Files that match --keep, "
        "and the parts that one step gathers from several, are left alone.",
    .run = run,
};
