/* serial-writer: one process, or one lock, carries the writes of parallel work. This file finds the
 * lone process, ranks.c the lone MPI rank, and lock.c the lock. */
#include "rules/serial_writer/serial_writer.h"

Finding *serial_writer_add(Inquiry *inquiry, const char *bottleneck, Time serial, Time span,
                           guint lanes, Advice advice)
{
    bool matters = (double)serial >= threshold(inquiry, SERIAL_MIN_SHARE) * (double)span;
    Finding *finding =
        inquiry_add(inquiry, matters ? SEVERITY_WARNING : SEVERITY_NOTE, CONFIDENCE_LIKELY);
    finding->seconds = time_seconds(serial) * (1 - 1.0 / lanes);
    finding->likeness = g_strdup(bottleneck);
    finding->timed = true;
    finding_advise(finding, advice);
    json_object_set_new(finding->details, "bottleneck", json_string(bottleneck));
    json_object_set_new(finding->details, "workers", json_integer(lanes));
    return finding;
}

/* What a stage moved in arrays. */
typedef struct {
    Stage *stage;
    double read, written;
    const Process *writer; /* the one that wrote the most */
    double writer_bytes;
    Time write_time, last_write;
    guint lanes; /* how many of its steps ran at once, in a scheduler or a pool */
} Output;

static void add_writes(Output *output, const Workflow *workflow, const Access *access,
                       GHashTable *by_process)
{
    output->write_time += access->calls[TRACE_WRITE].busy + access->open_time;
    const Process *process = NULL;
    double *bytes = NULL;
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        if (operation->action != TRACE_WRITE || operation->route == ROUTE_VIRTUAL)
            continue;
        if (process != workflow_thread(workflow, operation->thread)->process) {
            process = workflow_thread(workflow, operation->thread)->process;
            bytes = g_hash_table_lookup(by_process, process);
        }
        if (!bytes) {
            bytes = g_new0(double, 1);
            g_hash_table_insert(by_process, (void *)process, bytes);
        }
        *bytes += (double)operation->bytes;
        output->written += (double)operation->bytes;
        output->last_write = MAX(output->last_write, operation->ended);
        if (*bytes > output->writer_bytes) {
            output->writer = process;
            output->writer_bytes = *bytes;
        }
    }
}

/* A scheduler's steps may be too short to overlap, while its worker processes do. */
static guint count_lanes(const Stage *stage)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_autoptr(GArray) workers = g_array_new(FALSE, FALSE, sizeof(Stretch));
    FOR_EACH (Step, step, stage->steps) {
        if (!step->declared && !step->is_part)
            continue;
        Process *worker = g_ptr_array_index(step->processes, 0);
        g_array_append_vals(steps, &(Stretch){step->began, step->ended, 1}, 1);
        if (g_hash_table_add(seen, worker))
            g_array_append_vals(workers, &(Stretch){step->began, worker->ended, 1}, 1);
    }
    guint by_steps = stretches_most_at_once(steps), by_workers = stretches_most_at_once(workers);
    return MAX(by_steps, by_workers);
}

static Output measure(const Workflow *workflow, Stage *stage)
{
    Output output = {.stage = stage};
    g_autoptr(GHashTable) by_process = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH (Step, step, stage->steps) {
        FOR_EACH (Access, access, step->accesses) {
            if (serial_writer_counts(access) && !access->dataset->mappings)
                output.read += (double)access->calls[TRACE_READ].bytes;
            if (serial_writer_counts(access) && access->calls[TRACE_WRITE].bytes)
                add_writes(&output, workflow, access, by_process);
        }
    }
    output.lanes = count_lanes(stage);
    return output;
}

static bool has_process(const Stage *stage, const Process *process)
{
    FOR_EACH (Step, step, stage->steps)
        if (g_ptr_array_find(step->processes, process, NULL))
            return true;
    return false;
}

/* How many processes of the writer's own step used HDF5 at once, beside it: ranks, or a pool. */
static guint count_idle_processes(const Output *output)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) lives = g_array_new(FALSE, FALSE, sizeof(Stretch));
    FOR_EACH (Step, step, output->stage->steps) {
        if (!g_ptr_array_find(step->processes, output->writer, NULL))
            continue;
        FOR_EACH (Opening, opening, step->openings) {
            Process *process = opening->process;
            if (opening->layer == TRACE_LAYER_HDF5 && process != output->writer &&
                process->ended > output->writer->began && process->began < output->last_write &&
                g_hash_table_add(seen, process))
                g_array_append_vals(lives, &(Stretch){process->began, process->ended, 1}, 1);
        }
    }
    return stretches_most_at_once(lives);
}

/* Work that shrinks its input, as training or averaging does, has no need to write in parallel. */
static bool is_bulk_of(const Inquiry *inquiry, const Output *output, const Output *work)
{
    return output->written >= threshold(inquiry, SERIAL_MIN_OUTPUT) * work->read;
}

/* The declared steps of a scheduler, which wrote next to nothing before the writer, their driver or
 * one of their workers, wrote. */
static bool is_gathered_by(const Inquiry *inquiry, const Output *work, const Output *output)
{
    const Stage *stage = work->stage;
    const Process *writer = output->writer;
    double rest = 1 - threshold(inquiry, SERIAL_MIN_CARRIED);
    if (work == output || work->written > rest * output->written ||
        !is_bulk_of(inquiry, output, work) || stage->began < writer->began ||
        stage->ended > writer->ended || stage->began > output->last_write)
        return false;
    const Step *first = g_ptr_array_index(stage->steps, 0);
    const Process *worker = g_ptr_array_index(first->processes, 0);
    return worker->run == writer->run &&
           (output->stage->steps->len == 1 || output->lanes || has_process(stage, writer));
}

static void report(Inquiry *inquiry, const Output *output, const Stage *parallel, guint lanes)
{
    const Workflow *workflow = inquiry->workflow;
    Time span = output->last_write - parallel->began;
    Finding *finding = serial_writer_add(inquiry, "process", output->write_time, span, lanes,
                                         (Advice){.kind = ADVICE_FILE_FOR_EACH});
    FOR_EACH (Step, step, output->stage->steps) {
        FOR_EACH (Access, access, step->accesses) {
            if (serial_writer_counts(access) && access->calls[TRACE_WRITE].bytes) {
                finding_add_step(finding, step);
                finding_add_dataset(finding, access->dataset);
            }
        }
    }
    finding->message =
        g_strdup_printf("One process of %s wrote %s alone, while %s had %s to write with.",
                        output->stage->name, say_bytes((int64_t)output->writer_bytes).text,
                        parallel->name, say_count(lanes, "worker").text);
    finding_add_evidence(finding, "Its writes took %s of the %s from the start of %s.",
                         say_seconds(time_seconds(output->write_time)).text,
                         say_seconds(time_seconds(span)).text, parallel->name);
    finding_add_unseen(finding, "The data's way from the workers to the writer is not I/O: it is "
                                "inferred, and its time comes on top.");
    json_object_set_new(finding->details, "parallel_stage", text_json(parallel->name));
    finding_doubt_if_trace_is_partial(finding, workflow);
}

static void examine(Inquiry *inquiry, const Output *output, const GPtrArray *parallel)
{
    if (!output->writer || output->written < threshold(inquiry, SERIAL_MIN_BYTES) ||
        output->writer_bytes < threshold(inquiry, SERIAL_MIN_CARRIED) * output->written)
        return;
    if (output->writer->rank >= 0 && !((Step *)output->stage->steps->pdata[0])->declared)
        return;
    guint idle = count_idle_processes(output);
    if (idle >= (output->writer->rank >= 0 ? 1 : 2) && is_bulk_of(inquiry, output, output)) {
        report(inquiry, output, output->stage, idle + (output->writer->rank >= 0));
        return;
    }
    FOR_EACH (Output, work, parallel) {
        if (is_gathered_by(inquiry, work, output)) {
            report(inquiry, output, work->stage, work->lanes);
            return;
        }
    }
}

static void run(Inquiry *inquiry)
{
    const Workflow *workflow = inquiry->workflow;
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(Output));
    FOR_EACH (Stage, stage, workflow->stages) {
        Output output = measure(workflow, stage);
        g_array_append_val(outputs, output);
    }
    g_autoptr(GPtrArray) parallel = g_ptr_array_new();
    FOR_EACH_VALUE (Output, output, outputs)
        if (output->lanes > 1)
            g_ptr_array_add(parallel, output);
    FOR_EACH_VALUE (Output, output, outputs)
        examine(inquiry, output, parallel);
    serial_writer_find_ranks(inquiry);
    serial_writer_find_locks(inquiry);
}

const Rule serial_writer_rule = {
    .name = "serial-writer",
    .finds = "One process or one lock carries the writes of a parallel stage",
    .advises = "A file for each worker, joined by a virtual dataset",
    .explanation = "Finds one process that writes nearly everything while its pool or a "
                   "scheduler's tasks run in parallel and write nothing; "
                   "one MPI rank that writes all or most; and tasks or processes that run at once "
                   "but open one file for writing strictly in turn. Workers "
                   "that do no I/O at all are not seen, unless they are ranks. It is a note if the "
                   "writes take little of the time.",
    .run = run,
};
