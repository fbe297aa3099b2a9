#include "facts/copies.h"
#include "facts/keep.h"
#include "facts/other_traces.h"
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
                       "that no traced step read", ADVICE_TRACE_ALL},
    [UNREAD_CHECKPOINT] = {"checkpoint", SEVERITY_NOTE, CONFIDENCE_LIKELY,
                           "that was replaced unread, again and again", ADVICE_CHECKPOINT_LESS},
    [UNREAD_DESTROYED] = {"destroyed", SEVERITY_WARNING, CONFIDENCE_CERTAIN,
                          "that was gone before anyone read it", ADVICE_STOP_LOSING},
    [UNREAD_DISPLACED] = {"displaced", SEVERITY_WARNING, CONFIDENCE_LIKELY,
                          "whose file was replaced before anyone read it",
                          ADVICE_STOP_UNLESS_MOVED},
    [UNREAD_NOT_KEPT] = {"not-kept", SEVERITY_WARNING, CONFIDENCE_CERTAIN,
                         "that no step reads and that is no result", ADVICE_STOP_WRITING},
    [UNREAD_PASSED_OVER] = {"siblings-used", SEVERITY_WARNING, CONFIDENCE_LIKELY,
                            "that no step reads", ADVICE_STOP_WRITING},
    [UNREAD_SIDE_OUTPUT] = {"side-output", SEVERITY_NOTE, CONFIDENCE_POSSIBLE, "that no step reads",
                            ADVICE_KEEP_OR_STOP},
    [UNREAD_LEFT_BEHIND] = {"left-behind", SEVERITY_NOTE, CONFIDENCE_POSSIBLE,
                            "that no later stage reads", ADVICE_KEEP_OR_STOP},
};

static void explain_hidden(Finding *finding, const Facts *facts, const Version *version,
                           const Step *unfinished)
{
    const Workflow *workflow = facts->workflow;
    const File *file = version->dataset->file;
    if (finding_doubt_if_trace_is_partial(finding, workflow))
        return;
    if (unfinished)
        finding_add_unseen(finding, "What %s would have read: it %s.", say_step(unfinished),
                           unfinished->failed ? "exited with an error" : "has not finished");
    else if (facts_other_trace_of(facts, file))
        finding_add_unseen(finding, "What the steps that were traced into %s read of %s.",
                           facts_other_trace_of(facts, file), say_file(workflow, file));
    else
        finding_add_unseen(finding, "Something that was not traced %s %s.",
                           file->copied_untraced ? "may have copied" : "changed, moved or replaced",
                           say_file(workflow, file));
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

static void explain(Finding *finding, const Facts *facts, const Version *version,
                    const Unread *unread)
{
    const Workflow *workflow = facts->workflow;
    switch (unread->reason) {
    case UNREAD_SCRATCH:
        finding_add_evidence(finding, "%s read it back, and no other step read it.",
                             say_step(version->producer));
        finding_doubt_if_trace_is_partial(finding, workflow);
        break;
    case UNREAD_HIDDEN:
        finding_add_evidence(finding, "The trace holds no read of it by another step.");
        explain_hidden(finding, facts, version, unread->witness);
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
        finding_add_evidence(finding, "It is a copy of %s (%s), which no other step reads.",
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
    explain(finding, inquiry->facts, version, unread);
    if (facts_copy(inquiry->facts, version))
        report_sources(finding, &advice, inquiry, version);
    finding_advise(finding, advice);
    return finding;
}

/* The versions of one finding. */
typedef struct {
    Unread unread; /* of the first */
    GPtrArray *versions;
    int64_t bytes;
} Entry;

static void entry_free(void *entry)
{
    g_ptr_array_unref(((Entry *)entry)->versions);
    g_free(entry);
}

static char *describe_one(const Workflow *workflow, const GPtrArray *versions)
{
    const Version *first = versions->pdata[0];
    const char *name = say_dataset(workflow, first->dataset);
    if (versions->len > 1)
        return g_strdup_printf("%s (%s)", name, say_count(versions->len, "version").text);
    if (region_elements(first->region) >= dataset_elements(first->dataset))
        return g_strdup(name);
    g_autofree char *part = region_describe(first->region);
    return g_strdup_printf("%s (only %s)", name, part);
}

static char *describe_small(const Workflow *workflow, const Finding *finding)
{
    const Dataset *first = g_array_index(finding->subjects, Subject, 0).dataset;
    return g_strdup_printf(
        "%s, such as %s",
        say_count(finding->subjects->len, first->name ? "small dataset" : "small file").text,
        say_dataset(workflow, first));
}

static void report(Inquiry *inquiry, const Entry *entry)
{
    const Workflow *workflow = inquiry->workflow;
    Version *first = entry->versions->pdata[0];
    const Verdict *verdict = &verdicts[entry->unread.reason];
    Finding *finding = open_finding(inquiry, first, &entry->unread);
    finding->bytes = entry->bytes;
    FOR_EACH (Version, version, entry->versions) {
        finding->seconds += version_seconds(inquiry->facts, version);
        finding_add_step(finding, version->producer);
        if (entry->unread.small)
            finding_add_dataset(finding, version->dataset);
    }
    g_autofree char *what = finding->subjects->len > 1 ? describe_small(workflow, finding)
                                                       : describe_one(workflow, entry->versions);
    finding->message = g_strdup_printf(
        "%s wrote %s, %s in %s, %s.", say_steps(workflow, finding->steps), what,
        say_bytes(finding->bytes).text, say_seconds(finding->seconds).text, verdict->outcome);
    /* Numbered names, such as /step_0001, read as one. */
    g_autofree char *pattern = name_pattern(first->dataset->name ? first->dataset->name : "");
    finding->likeness = g_strconcat(verdict->name, pattern, NULL);
}

/* What one stage leaves in one family of files, in small pieces, counts together. */
static char *key_of(const Version *version, const Unread *unread)
{
    if (unread->small) {
        g_autofree char *family = name_pattern(version->dataset->file->path);
        return g_strdup_printf("%u %d %s", version->producer->stage->index, unread->reason, family);
    }
    return unread->series ? g_strdup_printf("%u", unread->series)
                          : g_strdup_printf("%u %u %d", version->dataset->index,
                                            version->producer->index, unread->reason);
}

static bool is_all_unread(const Lineage *lineage, const File *file)
{
    FOR_EACH (Dataset, dataset, file->datasets)
        FOR_EACH (Version, version, dataset_versions(lineage, dataset))
            if (version->uses || !version->producer)
                return false;
    return true;
}

/* A file of small datasets is mostly metadata, which goes too if nothing in it is read. */
static int64_t bytes_at_stake(const Lineage *lineage, const Entry *entry)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    int64_t stored = 0;
    FOR_EACH (Version, version, entry->versions) {
        File *file = version->dataset->file;
        if (version_ended(version) == TIME_NEVER && g_hash_table_add(files, file) &&
            is_all_unread(lineage, file))
            stored += MAX(file->stamp.size, 0);
    }
    return MAX(stored, entry->bytes);
}

static void run(Inquiry *inquiry)
{
    const Survey *survey = facts_survey(inquiry->facts);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    FOR_EACH (Version, version, inquiry->lineage->versions) {
        if (!version->producer || list_length(version->uses))
            continue;
        Unread unread = survey_judge(survey, version);
        if (unread.reason == UNREAD_RESULT || unread.reason == UNREAD_IGNORED)
            continue;
        g_autofree char *key = key_of(version, &unread);
        Entry *entry = g_hash_table_lookup(by_key, key);
        if (!entry) {
            entry = g_memdup2(&(Entry){unread, g_ptr_array_new(), 0}, sizeof *entry);
            g_ptr_array_add(entries, entry);
            g_hash_table_insert(by_key, g_steal_pointer(&key), entry);
        }
        g_ptr_array_add(entry->versions, version);
        entry->bytes += version->bytes;
    }
    FOR_EACH (Entry, entry, entries)
        if ((double)(entry->unread.small ? bytes_at_stake(inquiry->lineage, entry)
                                         : entry->bytes) >= threshold(inquiry, UNUSED_MIN_BYTES))
            report(inquiry, entry);
}

const Rule unused_output_rule = {
    .name = "unused-output",
    .finds = "Data that a step wrote and that no other step read",
    .advises = "Stop writing it, or declare it a result with --keep",
    .explanation =
        "Reading values in any way is use; opening, listing and asking for a shape are not. The "
        "finding is a certain warning if the data was replaced or deleted unread, or if --keep "
        "names the results and it is none. It is a likely one if others read other datasets of "
        "its file, or other sources of its virtual dataset. Scratch data, checkpoints, side "
        "outputs and data whose reader may be missing from the trace are notes. What the last "
        "stage leaves is presumed to be a result. Small outputs of one stage count together. "
        "Attributes and coordinates are never reported.",
    .run = run,
};
