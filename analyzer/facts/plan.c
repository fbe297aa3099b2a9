/* When each file is needed, and how much storage that takes at once. */
#include "facts/plan.h"

#include "facts/keep.h"
#include "facts/overlap.h"

static File *outermost(File *file)
{
    while (file->whole)
        file = file->whole;
    return file;
}

static int64_t size_of(const Facts *facts, const File *file)
{
    if (file->stamp.size >= 0)
        return file->stamp.size;
    int64_t bytes = 0;
    FOR_EACH (Dataset, dataset, file->datasets)
        FOR_EACH (Version, version, dataset_versions(facts->lineage, dataset))
            bytes += version->overwritten == TIME_NEVER ? version->bytes : 0;
    return bytes;
}

static bool is_used_in_full(const Version *version)
{
    int64_t bytes = 0;
    FOR_EACH (Use, use, version->uses)
        bytes += use->bytes;
    return list_length(version->uses) > 0 && bytes >= version->bytes;
}

/* Changes to a file that was there before are results too, whoever reads them. */
static bool holds_result(const Facts *facts, const Dataset *dataset)
{
    if (dataset_ended(dataset) != TIME_NEVER)
        return false;
    FOR_EACH (Version, version, dataset_versions(facts->lineage, dataset)) {
        if (!version->producer || version->overwritten != TIME_NEVER)
            continue;
        if (!dataset->file->creator || facts_is_kept(facts, dataset) ||
            (!dataset->coordinate && !is_used_in_full(version)))
            return true;
    }
    return false;
}

static Role role_of(const Facts *facts, const Placement *placement)
{
    const File *file = placement->file;
    if (file->creator && file->fate == FATE_PRESENT && placement->steps->len == 1)
        return ROLE_OUTPUT;
    FOR_EACH (Dataset, dataset, file->datasets)
        if (holds_result(facts, dataset))
            return ROLE_OUTPUT;
    return file->creator ? ROLE_INTERMEDIATE : ROLE_INPUT;
}

/* A virtual dataset that is a result is nothing without its sources. */
static void keep_sources_of_results(GArray *placements, guint file_count)
{
    Placement **by_file = g_new0(Placement *, file_count);
    g_autoptr(GPtrArray) outputs = g_ptr_array_new();
    FOR_EACH_VALUE (Placement, placement, placements) {
        by_file[placement->file->index] = placement;
        if (placement->role == ROLE_OUTPUT)
            g_ptr_array_add(outputs, placement);
    }
    FOR_EACH (Placement, output, outputs) {
        FOR_EACH (Dataset, dataset, output->file->datasets) {
            FOR_EACH_VALUE (Mapping, mapping, dataset->mappings) {
                Placement *source = mapping->source ? by_file[mapping->source->file->index] : NULL;
                if (!source || source->role == ROLE_INPUT || source->file->fate != FATE_PRESENT)
                    continue;
                if (source->role != ROLE_OUTPUT)
                    g_ptr_array_add(outputs, source);
                source->role = ROLE_OUTPUT;
                source->backs_output = true;
            }
        }
    }
    g_free(by_file);
}

/* Steps arrive in order, so a repeat is always the last one added. */
static void add_need(Placement *placement, Step *step)
{
    guint count = list_length(placement->steps);
    if (count > 0 && g_ptr_array_index(placement->steps, count - 1) == step)
        return;
    list_add(&placement->steps, step);
    if (!placement->first)
        placement->first = step;
    if (!placement->last || step->ended >= placement->last->ended)
        placement->last = step;
}

static GArray *place_files(const Facts *facts)
{
    const Workflow *workflow = facts->workflow;
    Placement *by_file = g_new0(Placement, list_length(workflow->files));
    FOR_EACH (Step, step, workflow->steps) {
        FOR_EACH (Opening, opening, step->openings)
            add_need(&by_file[outermost(opening->file)->index], step);
        FOR_EACH (Access, access, step->accesses)
            add_need(&by_file[outermost(access->dataset->file)->index], step);
    }
    int64_t *bytes_of_parts = g_new0(int64_t, list_length(workflow->files));
    FOR_EACH (File, file, workflow->files)
        if (file->whole && file->ended >= outermost(file)->ended)
            bytes_of_parts[outermost(file)->index] += size_of(facts, file);

    GArray *placements = g_array_new(false, false, sizeof(Placement));
    FOR_EACH (File, file, workflow->files) {
        Placement *placement = &by_file[file->index];
        if (file->in_memory)
            g_clear_pointer(&placement->steps, g_ptr_array_unref);
        if (!placement->steps)
            continue;
        placement->file = file;
        placement->role = role_of(facts, placement);
        placement->bytes = bytes_of_parts[file->index];
        if (placement->bytes == 0)
            placement->bytes = size_of(facts, file);
        placement->from = file->creator ? file->created : placement->first->began;
        placement->until = MAX(placement->from, MIN(placement->last->ended, file->ended));
        g_array_append_val(placements, *placement);
    }
    g_free(bytes_of_parts);
    g_free(by_file);
    return placements;
}

static int64_t peak_storage(const GArray *placements, bool planned)
{
    g_autoptr(GArray) stays = g_array_new(false, false, sizeof(Stretch));
    FOR_EACH_VALUE (Placement, placement, placements) {
        const File *file = placement->file;
        bool from_start = !planned && !file->creator && !file->predecessor;
        Stretch stay = {from_start ? INT64_MIN : placement->from,
                        planned ? placement->until : file->ended, placement->bytes};
        g_array_append_val(stays, stay);
    }
    return stretches_most_at_once(stays);
}

static GArray *stage_costs(const Workflow *workflow)
{
    GArray *costs = g_array_new(false, true, sizeof(StageCost));
    FOR_EACH (Stage, stage, workflow->stages) {
        if (stage->incidental)
            continue;
        StageCost cost = {.stage = stage};
        FOR_EACH (Step, step, stage->steps) {
            cost.io_time += step->io_time;
            FOR_EACH (Access, access, step->accesses) {
                /* Its sources count the same bytes, and it has only the calls' time to add. */
                bool is_view = access->dataset->mappings != NULL;
                for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
                    cost.calls[action].busy += access->calls[action].busy;
                    cost.calls[action].count += is_view ? 0 : access->calls[action].count;
                    cost.calls[action].bytes += is_view ? 0 : access->calls[action].bytes;
                }
            }
        }
        g_array_append_val(costs, cost);
    }
    return costs;
}

const char *role_name(Role role)
{
    static const char *const names[] = {"input", "intermediate", "output"};
    return names[role];
}

static void plan_free(void *pointer)
{
    Plan *plan = pointer;
    g_hash_table_unref(plan->critical);
    FOR_EACH_VALUE (Placement, placement, plan->placements)
        g_ptr_array_unref(placement->steps);
    g_array_unref(plan->placements);
    g_array_unref(plan->stages);
    g_ptr_array_unref(plan->critical_path);
    g_free(plan);
}

static void *make_plan(const Facts *facts)
{
    const Workflow *workflow = facts->workflow;
    Plan *plan = g_new0(Plan, 1);
    plan_find_critical_path(plan, facts->lineage);
    plan->stages = stage_costs(workflow);
    plan->placements = place_files(facts);
    keep_sources_of_results(plan->placements, list_length(workflow->files));
    plan->peak_before = peak_storage(plan->placements, false);
    plan->peak_after = peak_storage(plan->placements, true);
    return plan;
}

const Plan *facts_plan(const Facts *facts)
{
    static const Fact fact = {make_plan, plan_free};
    return facts_get(facts, &fact);
}
