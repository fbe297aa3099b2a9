#include "facts/copies.h"
#include "facts/keep.h"
#include "facts/unread.h"
#include "findings/savings.h"
#include "rules/rule.h"

typedef struct {
    const char *name;
    Severity severity;
    Confidence confidence;
    const char *outcome;
    AdviceKind advice;
} Verdict;

static const Verdict verdicts[] = {
    [UNREAD_SCRATCH] = {"scratch", SEVERITY_NOTE, CONFIDENCE_LIKELY, "that only its writer read",
                        ADVICE_KEEP_SCRATCH},
    [UNREAD_HIDDEN] = {"reader-may-be-hidden", SEVERITY_NOTE, CONFIDENCE_POSSIBLE,
                       "that no traced task read", ADVICE_TRACE_ALL},
    [UNREAD_CHECKPOINT] = {"checkpoint", SEVERITY_NOTE, CONFIDENCE_LIKELY,
                           "that was replaced unread, again and again", ADVICE_CHECKPOINT_LESS},
    [UNREAD_DESTROYED] = {"destroyed", SEVERITY_WARNING, CONFIDENCE_CERTAIN,
                          "that was gone before anyone read it", ADVICE_STOP_LOSING},
    [UNREAD_DISPLACED] = {"displaced", SEVERITY_WARNING, CONFIDENCE_LIKELY,
                          "whose file was replaced before anyone read it",
                          ADVICE_STOP_UNLESS_MOVED},
    [UNREAD_NOT_KEPT] = {"not-kept", SEVERITY_WARNING, CONFIDENCE_CERTAIN,
                         "that no task reads and that is no result", ADVICE_STOP_WRITING},
    [UNREAD_PASSED_OVER] = {"siblings-used", SEVERITY_WARNING, CONFIDENCE_LIKELY,
                            "that no task reads", ADVICE_STOP_WRITING},
    [UNREAD_SIDE_OUTPUT] = {"side-output", SEVERITY_NOTE, CONFIDENCE_POSSIBLE, "that no task reads",
                            ADVICE_KEEP_OR_STOP},
    [UNREAD_LEFT_BEHIND] = {"left-behind", SEVERITY_NOTE, CONFIDENCE_POSSIBLE,
                            "that no later stage reads", ADVICE_KEEP_OR_STOP},
};

static void explain_hidden(Finding *finding, const Workflow *workflow, const Version *version,
                           const Step *unfinished)
{
    if (finding_doubt_if_trace_is_partial(finding, workflow))
        return;
    if (unfinished)
        finding_add_unseen(finding, "What %s would have read: it %s.", say_step(unfinished),
                           unfinished->failed ? "exited with an error" : "has not finished");
    else
        finding_add_unseen(finding, "Something that was not traced changed, moved or replaced %s.",
                           say_file(workflow, version->dataset->file));
}

static const char *how_destroyed(const Version *version)
{
    const File *file = version->dataset->file;
    Time ended = version_ended(version);
    if (ended == version->overwritten)
        return "overwrote it";
    if (ended != file->ended)
        return "deleted it";
    return file->fate == FATE_REMOVED ? "removed its file" : "replaced its file";
}

static void explain(Finding *finding, const Workflow *workflow, const Version *version,
                    const Unread *unread)
{
    switch (unread->reason) {
    case UNREAD_SCRATCH:
        finding_add_evidence(finding, "%s read it back, and no other task read it.",
                             say_step(version->producer));
        finding_doubt_if_trace_is_partial(finding, workflow);
        break;
    case UNREAD_HIDDEN:
        finding_add_evidence(finding, "The trace holds no read of it by another task.");
        explain_hidden(finding, workflow, version, unread->witness);
        break;
    case UNREAD_CHECKPOINT:
        finding_add_evidence(
            finding, "Each version but the last was replaced by the next, with no read between.");
        break;
    case UNREAD_DESTROYED:
    case UNREAD_DISPLACED:
        finding_add_evidence(
            finding, "%s %s within %s, with no read between.", say_step(unread->witness),
            how_destroyed(version),
            say_seconds(time_seconds(MAX(version_ended(version) - version->last, 0))).text);
        if (unread->reason == UNREAD_DISPLACED)
            finding_add_unseen(
                finding,
                "Whether the old file was removed or moved: the new one has another inode.");
        break;
    case UNREAD_NOT_KEPT:
        finding_add_evidence(
            finding, "It matches no --keep, and no result is made from it or refers to it.");
        break;
    case UNREAD_PASSED_OVER:
    case UNREAD_SIDE_OUTPUT:
        finding_add_evidence(finding, "%s read %s%s, and none of this.", say_step(unread->witness),
                             unread->sibling == version->dataset ? "other parts of " : "",
                             say_dataset(workflow, unread->sibling));
        break;
    default:
        finding_add_evidence(finding, "%s ran later, and did not read it.", unread->witness->name);
    }
    if (version_ended(version) == TIME_NEVER)
        finding_add_unseen(finding, "Readers that were not traced, or that come after this run.");
    else
        finding_add_unseen(finding, "Whether an untraced program read, copied or linked it first.");
    if (!workflow->plain_files)
        finding_add_unseen(finding,
                           "Reads that bypass HDF5, such as cp: only dayu-run traces those.");
}

static bool is_only_copied(const Inquiry *inquiry, const Version *source, const Version *copy)
{
    FOR_EACH (Use, use, source->uses)
        if (use->reader != copy->producer)
            return false;
    return source->producer && !source->ambiguous &&
           !facts_is_kept(inquiry->facts, source->dataset);
}

/* Lists the data that nobody reads but to copy it, perhaps in several steps, into `version`. */
static void report_sources(Finding *finding, Advice *advice, const Inquiry *inquiry,
                           Version *version)
{
    const Workflow *workflow = inquiry->workflow;
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) writers = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    json_t *subjects = json_array();
    int64_t bytes = 0;
    g_ptr_array_add(chain, version);
    FOR_EACH (Version, target, chain) {
        const Copy *copy = facts_copy(inquiry->facts, target);
        bool is_copy = copy && copy->confidence >= CONFIDENCE_LIKELY;
        const GPtrArray *sources = is_copy ? copy->sources : NULL;
        FOR_EACH (Version, source, sources) {
            if (!is_only_copied(inquiry, source, target) || !g_hash_table_add(listed, source))
                continue;
            g_ptr_array_add(chain, source);
            g_ptr_array_add(names, (char *)say_dataset(workflow, source->dataset));
            if (g_hash_table_add(listed, source->producer))
                g_ptr_array_add(writers, source->producer);
            json_array_append_new(subjects, subject_json(source->dataset->file, source->dataset));
            bytes += source->bytes;
        }
    }
    if (names->len) {
        finding_add_evidence(finding, "It is a copy of %s (%s), which no other task reads.",
                             say_list(workflow, names), say_bytes(bytes).text);
        advice->bytes = bytes;
        advice->text = say_steps(workflow, writers);
        json_object_set(finding->details, "copied_from", subjects);
        json_object_set_new(finding->details, "copied_from_bytes", json_integer(bytes));
    }
    json_decref(subjects);
}

static Finding *open_finding(Inquiry *inquiry, Version *version, const Unread *unread)
{
    const Verdict *verdict = &verdicts[unread->reason];
    Finding *finding = inquiry_add(inquiry, verdict->severity, verdict->confidence);
    Advice advice = {.kind = verdict->advice};
    finding_add_dataset(finding, version->dataset);
    json_object_set_new(finding->details, "reason", json_string(verdict->name));
    explain(finding, inquiry->workflow, version, unread);
    if (facts_copy(inquiry->facts, version))
        report_sources(finding, &advice, inquiry, version);
    finding_advise(finding, advice);
    return finding;
}

typedef struct {
    Finding *finding;
    const Version *first;
    UnreadReason reason;
    guint versions;
} Entry;

static void close_finding(const Workflow *workflow, const Entry *entry)
{
    Finding *finding = entry->finding;
    const Dataset *dataset = entry->first->dataset;
    bool is_part =
        entry->versions == 1 && region_elements(entry->first->region) < dataset_elements(dataset);
    g_autofree char *part = is_part ? region_describe(entry->first->region) : NULL;
    g_autofree char *where =
        is_part               ? g_strdup_printf(" (only %s)", part)
        : entry->versions > 1 ? g_strdup_printf(" (%s)", say_count(entry->versions, "version").text)
                              : g_strdup("");
    finding->message =
        g_strdup_printf("%s wrote %s%s, %s in %s, %s.", say_steps(workflow, finding->steps),
                        say_dataset(workflow, dataset), where, say_bytes(finding->bytes).text,
                        say_seconds(finding->seconds).text, verdicts[entry->reason].outcome);
    /* Numbered names, such as /step_0001, read as one. */
    g_autofree char *pattern = name_pattern(dataset->name ? dataset->name : "");
    finding->likeness = g_strconcat(verdicts[entry->reason].name, pattern, NULL);
}

static void run(Inquiry *inquiry)
{
    const Survey *survey = facts_survey(inquiry->facts);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    FOR_EACH (Version, version, inquiry->lineage->versions) {
        if (!version->producer || list_length(version->uses))
            continue;
        Unread unread = survey_judge(survey, version);
        if (unread.reason == UNREAD_RESULT || unread.reason == UNREAD_IGNORED)
            continue;

        g_autofree char *key = unread.series
                                   ? g_strdup_printf("%u", unread.series)
                                   : g_strdup_printf("%u %u %d", version->dataset->index,
                                                     version->producer->index, unread.reason);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (!place) {
            Entry entry = {open_finding(inquiry, version, &unread), version, unread.reason, 0};
            place = g_array_append_val(entries, entry)->len;
            g_hash_table_insert(places, g_steal_pointer(&key), GUINT_TO_POINTER(place));
        }
        Entry *entry = &g_array_index(entries, Entry, place - 1);
        entry->versions++;
        entry->finding->bytes += version->bytes;
        entry->finding->seconds += version_seconds(inquiry->facts, version);
        finding_add_step(entry->finding, version->producer);
    }
    FOR_EACH_VALUE (Entry, entry, entries)
        close_finding(inquiry->workflow, entry);
}

const Rule unused_output_rule = {
    .name = "unused-output",
    .finds = "Data that a task wrote and that no other task read",
    .advises = "Stop writing it, or declare it a result with --keep",
    .explanation =
        "Reading values in any way is use; opening, listing and asking for a shape are not. The "
        "finding is a certain warning if the data was replaced or deleted unread, or if --keep "
        "names "
        "the results and it is none. It is a likely one if others read other datasets of its file, "
        "or "
        "other sources of its virtual dataset. Scratch data, checkpoints, side outputs and data "
        "whose "
        "reader may be missing from the trace are notes. What the last stage leaves is presumed to "
        "be "
        "a result. Attributes, coordinates and small outputs are never reported.",
    .run = run,
};
