#include "report/plan.h"
#include "facts/plan.h"

#include "model/wording.h"
#include "report/tasks.h"

enum { MOST_STAGES = 5 };

json_t *critical_path_json(const Plan *plan)
{
    return with_steps_json(json_pack("{sf}", "seconds", time_seconds(plan->critical_time)),
                           plan->critical_path);
}

json_t *stage_cost_json(const StageCost *cost)
{
    const Stage *stage = cost->stage;
    const Tally *reads = &cost->calls[TRACE_READ], *writes = &cost->calls[TRACE_WRITE];
    return json_pack("{so si si sf sf sf sf sI sI sI sI}", "name", text_json(stage->name), "tasks",
                     count_tasks(stage->steps), "steps", list_length(stage->steps), "start",
                     time_seconds(stage->began), "end", time_seconds(stage->ended), "seconds",
                     time_seconds(stage->ended - stage->began), "io_seconds",
                     time_seconds(cost->io_time), "reads", (json_int_t)reads->count, "writes",
                     (json_int_t)writes->count, "bytes_read", (json_int_t)reads->bytes,
                     "bytes_written", (json_int_t)writes->bytes);
}

json_t *peak_storage_json(const Plan *plan)
{
    return json_pack("{sI sI}", "before", (json_int_t)plan->peak_before, "after",
                     (json_int_t)plan->peak_after);
}

static json_t *move_json(bool applies, const char *relation, const Step *step, Time time)
{
    if (!applies)
        return json_null();
    return json_pack("{so so sf}", relation, text_json(step->task->id), "step", text_json(step->id),
                     "at", time_seconds(time));
}

json_t *placement_json(const Placement *placement)
{
    json_t *stay = with_steps_json(json_pack("{sf sf}", "from", time_seconds(placement->from),
                                             "until", time_seconds(placement->until)),
                                   placement->steps);
    return json_pack(
        "{so sI ss so so so}", "file", text_json(placement->file->path), "bytes",
        (json_int_t)placement->bytes, "role", role_name(placement->role), "stage_in",
        move_json(!placement->file->creator, "before", placement->first, placement->from),
        "keep_local", stay, "stage_out",
        move_json(placement->role == ROLE_OUTPUT, "after", placement->last, placement->until));
}

static void say_critical_path(const Analysis *analysis, GString *text)
{
    const GPtrArray *path = facts_plan(analysis->facts)->critical_path;
    FOR_EACH (Step, step, path) {
        if (path->len <= MOST_STAGES || step_index < MOST_STAGES - 2 || step_index + 1 == path->len)
            g_string_append_printf(text, "%s%s", step_index ? " > " : "", say_step(step));
        else if (step_index == MOST_STAGES - 2)
            g_string_append_printf(text, " > %s more",
                                   say_number(path->len - MOST_STAGES + 1).text);
    }
    g_string_append_printf(
        text, ": %s of the run's %s",
        say_seconds(time_seconds(facts_plan(analysis->facts)->critical_time)).text,
        say_seconds(time_seconds(analysis->workflow->duration)).text);
}

static int compare_io_times(const void *a, const void *b)
{
    return COMPARE(((const StageCost *)b)->io_time, ((const StageCost *)a)->io_time);
}

static void say_stage_costs(const Analysis *analysis, GString *text)
{
    g_autoptr(GArray) costs = g_array_copy(facts_plan(analysis->facts)->stages);
    g_array_sort(costs, compare_io_times);
    Time rest = 0;
    FOR_EACH_VALUE (StageCost, cost, costs) {
        if (cost_index < MOST_STAGES)
            g_string_append_printf(text, "%s%s %s", cost_index ? ", " : "", cost->stage->name,
                                   say_seconds(time_seconds(cost->io_time)).text);
        else
            rest += cost->io_time;
    }
    if (costs->len > MOST_STAGES)
        g_string_append_printf(text, ", %s %s", say_count(costs->len - MOST_STAGES, "other").text,
                               say_seconds(time_seconds(rest)).text);
}

static void say_placement(const Analysis *analysis, GString *text)
{
    const Plan *plan = facts_plan(analysis->facts);
    int64_t in = 0, local = 0, out = 0;
    FOR_EACH_VALUE (Placement, placement, plan->placements) {
        in += !placement->file->creator;
        local += placement->role == ROLE_INTERMEDIATE;
        out += placement->role == ROLE_OUTPUT;
    }
    g_string_append_printf(text, "Stage in %s, keep %s local, stage out %s. Peak %s",
                           say_count(in, "file").text, say_number(local).text, say_number(out).text,
                           say_bytes(plan->peak_before).text);
    if (plan->peak_after < 0.95 * plan->peak_before)
        g_string_append_printf(text, ", or %s by the plan in the JSON",
                               say_bytes(plan->peak_after).text);
}

void plan_put_text(const Analysis *analysis, Terminal *terminal, int indent)
{
    static const struct {
        const char *label;
        void (*say)(const Analysis *analysis, GString *text);
    } lines[] = {
        {"Critical", say_critical_path}, {"I/O time", say_stage_costs}, {"Storage", say_placement}};

    if (facts_plan(analysis->facts)->stages->len < 2)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        lines[i].say(analysis, text);
        terminal_begin(terminal, indent, STYLE_DIM, lines[i].label);
        terminal_put(terminal, STYLE_PLAIN, "%s.", text->str);
        terminal_end(terminal);
    }
}
