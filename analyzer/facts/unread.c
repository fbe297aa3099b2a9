#include "facts/unread.h"
#include "facts/failures.h"
#include "facts/keep.h"
#include "facts/other_traces.h"
#include "facts/products.h"
#include "model/housekeeping.h"

#include <string.h>

/* The latest uses by two different stages, so that one is by another stage than any producer's. */
typedef struct {
    const Use *uses[2];
} Latest;

struct Survey {
    const Facts *facts;
    Latest *by_file,
        *by_view;          /* by File.index; by the Dataset.index of a virtual dataset's source */
    const Step *newcomer;  /* the first of the last stage; may be NULL */
    GHashTable *series_of; /* by version */
    GArray *series_lengths;
    GHashTable *missed;    /* datasets that a read looked for in vain */
    GHashTable *programs;  /* the names of those that were run */
    GHashTable *presented; /* datasets that the last stage put in a view, linked or renamed */
};

static guint run_of(const Step *step)
{
    return ((Process *)g_ptr_array_index(step->processes, 0))->run;
}

static void note_use(Latest *latest, const Use *use)
{
    const Use **uses = latest->uses;
    bool like_first = uses[0] && uses[0]->reader->stage == use->reader->stage;
    if (!uses[0] || use->last > uses[0]->last) {
        uses[1] = like_first ? uses[1] : uses[0];
        uses[0] = use;
    } else if (!like_first && (!uses[1] || use->last > uses[1]->last)) {
        uses[1] = use;
    }
}

static void note_uses(const Survey *survey, Latest *latest, const Dataset *dataset)
{
    FOR_EACH (Version, version, dataset_versions(survey->facts->lineage, dataset))
        FOR_EACH (Use, use, version->uses)
            note_use(latest, use);
}

/* A use by someone who could have read the version too. */
static const Use *use_after(const Latest *latest, const Version *version)
{
    for (size_t i = 0; i < G_N_ELEMENTS(latest->uses); i++) {
        const Use *use = latest->uses[i];
        if (use && use->reader->stage != version->producer->stage && use->last > version->last)
            return use;
    }
    return NULL;
}

static void survey_uses(Survey *survey)
{
    FOR_EACH (Dataset, dataset, survey->facts->workflow->datasets) {
        if (!dataset->coordinate)
            note_uses(survey, &survey->by_file[dataset->file->index], dataset);
        Latest through_view = {0};
        if (dataset->mappings)
            note_uses(survey, &through_view, dataset);
        FOR_EACH_VALUE (Mapping, mapping, dataset->mappings)
            for (size_t i = 0; mapping->source && i < G_N_ELEMENTS(through_view.uses); i++)
                if (through_view.uses[i])
                    note_use(&survey->by_view[mapping->source->index], through_view.uses[i]);
    }
}

/* A series is what one stage writes under one name, in one run. */
static void survey_series(Survey *survey)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Version, version, survey->facts->lineage->versions) {
        const Dataset *dataset = version->dataset;
        bool has_company = dataset->file->predecessor || dataset->file->successor ||
                           dataset->earlier || version->number > 1 ||
                           version_ended(version) != TIME_NEVER;
        if (!version->producer || !has_company)
            continue;
        g_autofree char *key = g_strdup_printf("%u %u %p %p", run_of(version->producer),
                                               version->producer->stage->index,
                                               (void *)dataset->file->path, (void *)dataset->name);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
        if (!number) {
            number = g_array_set_size(survey->series_lengths, survey->series_lengths->len + 1)->len;
            g_hash_table_insert(numbers, g_steal_pointer(&key), GUINT_TO_POINTER(number));
        }
        g_array_index(survey->series_lengths, guint, number - 1)++;
        g_hash_table_insert(survey->series_of, version, GUINT_TO_POINTER(number));
    }
}

static bool is_work(const Survey *survey, const Access *access)
{
    const Dataset *dataset = access->dataset;
    if (file_is_housekeeping(dataset->file) || dataset->kind == DATASET_ATTRIBUTES)
        return false;
    if (dataset->kind != DATASET_BYTES)
        return access_moved_data(access) || dataset->creator == access->step;
    /* As opposed to a listing or a mark that it leaves. */
    return access->calls[TRACE_READ].count || (double)access->calls[TRACE_WRITE].bytes >=
                                                  facts_threshold(survey->facts, UNUSED_MIN_BYTES);
}

/* Drivers, rm, ls and steps that only see to attributes have no use for data, so nothing follows
 * from their running without it. */
static bool works_on_data(const Survey *survey, const Step *step)
{
    bool works = false;
    FOR_EACH (Use, use, step_flow(survey->facts->lineage, step)->uses)
        works = works || use->version->dataset->kind != DATASET_ATTRIBUTES;
    FOR_EACH (Access, access, step->accesses)
        works = works || is_work(survey, access);
    return works && !step->incidental && !step->drives;
}

static void find_last_stage(Survey *survey)
{
    g_autoptr(GHashTable) stages = g_hash_table_new(NULL, NULL);
    FOR_EACH (Step, step, survey->facts->workflow->steps)
        if (works_on_data(survey, step) && g_hash_table_add(stages, step->stage))
            survey->newcomer = step;
}

static bool is_late(const Survey *survey, const Step *step)
{
    const Step *newcomer = survey->newcomer;
    return step && newcomer && (step->stage == newcomer->stage || step->began > newcomer->began);
}

static void present(Survey *survey, Dataset *dataset)
{
    if (!dataset || !g_hash_table_add(survey->presented, dataset))
        return;
    FOR_EACH_VALUE (Mapping, mapping, dataset->mappings)
        present(survey, mapping->source);
}

static void present_file(Survey *survey, GHashTable *files, File *file)
{
    const GPtrArray *datasets = g_hash_table_add(files, file) ? file->datasets : NULL;
    FOR_EACH (Dataset, dataset, datasets)
        present(survey, dataset);
}

/* Such a stage did not run without the data: it made it the result. */
static void survey_presented(Survey *survey)
{
    const Workflow *workflow = survey->facts->workflow;
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    FOR_EACH (Dataset, view, workflow->datasets)
        if (view->mappings && is_late(survey, view->creator))
            present(survey, view);
    FOR_EACH (File, file, workflow->files) {
        FOR_EACH_VALUE (ExternalLink, link, file->links)
            if (is_late(survey, file->creator))
                present_file(survey, files, link->target);
        FOR_EACH_VALUE (Alteration, alteration, file->alterations)
            if (is_late(survey, alteration->step))
                present_file(survey, files, file);
    }
}

static void *make_survey(const Facts *facts)
{
    const Workflow *workflow = facts->workflow;
    Survey *survey = g_new0(Survey, 1);
    survey->facts = facts;
    survey->by_file = g_new0(Latest, workflow->files->len);
    survey->by_view = g_new0(Latest, workflow->datasets->len);
    survey->series_of = g_hash_table_new(NULL, NULL);
    survey->series_lengths = g_array_new(FALSE, TRUE, sizeof(guint));
    find_last_stage(survey);
    survey_uses(survey);
    survey_series(survey);
    survey->presented = g_hash_table_new(NULL, NULL);
    survey_presented(survey);
    survey->programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Process, process, workflow->processes) {
        g_auto(GStrv) words = g_strsplit(process->command ? process->command : "", " ", 2);
        if (words[0])
            g_hash_table_add(survey->programs, g_path_get_basename(words[0]));
    }
    survey->missed = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (MissingRead, read, workflow->missing_reads)
        g_hash_table_add(survey->missed, read->source);
    return survey;
}

static void survey_free(void *pointer)
{
    Survey *survey = pointer;
    g_free(survey->by_file);
    g_free(survey->by_view);
    g_hash_table_unref(survey->series_of);
    g_array_unref(survey->series_lengths);
    g_hash_table_unref(survey->programs);
    g_hash_table_unref(survey->missed);
    g_hash_table_unref(survey->presented);
    g_free(survey);
}

const Survey *facts_survey(const Facts *facts)
{
    static const Fact fact = {make_survey, survey_free};
    return facts_get(facts, &fact);
}

Time version_ended(const Version *version)
{
    return MIN(version->overwritten, dataset_ended(version->dataset));
}

static const Step *destroyer_of(const Version *version)
{
    Time ended = version_ended(version);
    const Dataset *dataset = version->dataset;
    if (ended == version->overwritten)
        return version->overwritten_by;
    return ended == dataset->deleted ? dataset->deleted_by : dataset->file->ended_by;
}

/* A step that might have read the version if it had finished. */
static const Step *unfinished_reader(const Survey *survey, const Version *version)
{
    Time ended = version_ended(version);
    FOR_EACH_VALUE (Failure, failure, facts_failures(survey->facts)) {
        const Step *step = failure->step;
        if (step && step != version->producer && step->began < ended &&
            (failure->process->running || step->ended > version->first))
            return step;
    }
    return NULL;
}

static Unread judge_destroyed(const Survey *survey, const Version *version, const Step *destroyer)
{
    const File *file = version->dataset->file;
    bool displaced = file->fate == FATE_DISPLACED && version_ended(version) == file->ended;
    /* Such a stage writes under a temporary name, and each file is moved away unseen. */
    if (displaced && destroyer->stage == version->producer->stage)
        return (Unread){.reason = UNREAD_HIDDEN};
    guint series = GPOINTER_TO_UINT(g_hash_table_lookup(survey->series_of, version));
    if (series && g_array_index(survey->series_lengths, guint, series - 1) >=
                      facts_threshold(survey->facts, CHECKPOINT_MIN_VERSIONS))
        return (Unread){.reason = UNREAD_CHECKPOINT, .series = series};
    return (Unread){.reason = displaced ? UNREAD_DISPLACED : UNREAD_DESTROYED,
                    .witness = destroyer};
}

static Unread judge_survivor(const Survey *survey, const Version *version)
{
    if (facts_results_declared(survey->facts))
        return (Unread){.reason = UNREAD_NOT_KEPT};
    const Dataset *dataset = version->dataset;
    if (file_is_presumed_product(survey->facts, dataset->file))
        return (Unread){.reason = UNREAD_RESULT};
    const Use *use = use_after(&survey->by_file[dataset->file->index], version);
    if (!use)
        use = use_after(&survey->by_view[dataset->index], version);
    if (use)
        return (Unread){
            .reason = UNREAD_PASSED_OVER, .witness = use->reader, .sibling = use->version->dataset};

    FOR_EACH (Dependency, output, step_flow(survey->facts->lineage, version->producer)->outputs) {
        const Dataset *passed_on = ((Use *)g_ptr_array_index(output->uses, 0))->version->dataset;
        if (passed_on->file != dataset->file && passed_on->kind != DATASET_ATTRIBUTES)
            return (Unread){
                .reason = UNREAD_SIDE_OUTPUT, .witness = output->to->step, .sibling = passed_on};
    }
    const Step *newcomer = survey->newcomer;
    if (newcomer && newcomer->stage != version->producer->stage &&
        newcomer->began > version->last && run_of(newcomer) == run_of(version->producer) &&
        !g_hash_table_contains(survey->presented, dataset))
        return (Unread){.reason = UNREAD_LEFT_BEHIND, .witness = newcomer};
    return (Unread){.reason = UNREAD_RESULT};
}

/* The kernel and the loader read programs and libraries, unseen. */
static bool is_program(const Survey *survey, const Dataset *dataset)
{
    if (dataset->kind != DATASET_BYTES)
        return false;
    g_autofree char *name = g_path_get_basename(dataset->file->path);
    return g_hash_table_contains(survey->programs, name) || g_str_has_suffix(name, ".so") ||
           strstr(name, ".so.") != NULL;
}

static Unread judge_data(const Survey *survey, const Version *version)
{
    if (version->read_back)
        return (Unread){.reason = UNREAD_SCRATCH};
    const Workflow *workflow = survey->facts->workflow;
    const File *file = version->dataset->file;
    Time ended = version_ended(version);
    const Step *destroyer = ended == TIME_NEVER ? NULL : destroyer_of(version);
    const Step *unfinished = unfinished_reader(survey, version);
    if (workflow->skipped->len || workflow->lossy || workflow->untraced || unfinished ||
        file->edited_untraced || file->copied_untraced || (ended != TIME_NEVER && !destroyer) ||
        facts_other_trace_of(survey->facts, file))
        return (Unread){.reason = UNREAD_HIDDEN, .witness = unfinished};
    /* A later run overwrites the results of an earlier one. */
    if (destroyer && run_of(destroyer) == run_of(version->producer))
        return judge_destroyed(survey, version, destroyer);
    return judge_survivor(survey, version);
}

Unread survey_judge(const Survey *survey, const Version *version)
{
    const Workflow *workflow = survey->facts->workflow;
    const Dataset *dataset = version->dataset;
    bool survives = version_ended(version) == TIME_NEVER;
    if (dataset->kind == DATASET_ATTRIBUTES || dataset->coordinate || dataset->file->in_memory ||
        version->ambiguous)
        return (Unread){.reason = UNREAD_IGNORED};
    /* A block that was written again may have changed nothing of this dataset. */
    if (dataset->file->mapped && !region_is_exact(version->region))
        return (Unread){.reason = UNREAD_IGNORED};
    /* A missed source was wanted, and missing-source says so. */
    if (g_hash_table_contains(survey->missed, dataset) || is_program(survey, dataset))
        return (Unread){.reason = UNREAD_IGNORED};
    if (facts_is_kept(survey->facts, dataset))
        return (Unread){.reason = survives ? UNREAD_RESULT : UNREAD_IGNORED};
    if (dataset_is_housekeeping(dataset))
        return (Unread){.reason = UNREAD_IGNORED};

    /* External storage is judged by its plain files, where those were traced. */
    bool holds_nothing = dataset->layout == TRACE_LAYOUT_VIRTUAL || !version->bytes ||
                         (dataset->layout == TRACE_LAYOUT_EXTERNAL && workflow->plain_files);
    bool small = (double)version->bytes < facts_threshold(survey->facts, UNUSED_MIN_BYTES);
    if ((holds_nothing || small) && survives &&
        judge_survivor(survey, version).reason == UNREAD_RESULT)
        return (Unread){.reason = UNREAD_RESULT};
    Unread unread =
        holds_nothing ? (Unread){.reason = UNREAD_IGNORED} : judge_data(survey, version);
    unread.small = small;
    return small && unread.reason == UNREAD_RESULT ? (Unread){.reason = UNREAD_IGNORED} : unread;
}

static void *find_results(const Facts *facts)
{
    const Survey *survey = facts_survey(facts);
    GPtrArray *results = g_ptr_array_new();
    FOR_EACH (Version, version, facts->lineage->versions)
        if (version->producer && !version->uses &&
            survey_judge(survey, version).reason == UNREAD_RESULT)
            g_ptr_array_add(results, version);
    return results;
}

const GPtrArray *facts_results(const Facts *facts)
{
    static const Fact fact = {find_results, (GDestroyNotify)g_ptr_array_unref};
    return facts_get(facts, &fact);
}
