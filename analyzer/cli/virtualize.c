#include "cli/command.h"
#include "export/views.h"

static gboolean script;

static const GOptionEntry options[] = {
    {"script", 0, 0, G_OPTION_ARG_NONE, &script,
     "Print an h5py script that makes the views in future runs", NULL},
    {0},
};

static void say_what_was_done(const ViewPlan *plan, const char *output)
{
    int64_t bytes = 0;
    FOR_EACH (View, view, plan->views)
        bytes += dataset_bytes(view->dataset, dataset_elements(view->dataset));
    g_autofree char *name = text_printable(output);
    fprintf(stderr,
            "%s: %s of %s made virtual, and read back equal.\n"
            "It needs its sources: keep them, and move them only together with it.\n",
            name, say_count(plan->views->len, "dataset").text, say_bytes(bytes).text);
}

static Status run(Invocation *invocation, GError **error)
{
    if (!invocation->output_path && !script) {
        g_set_error(error, DAYU_ERROR, 0, "virtualize needs --output NEW, --script or both");
        return STATUS_ERROR;
    }
    int traces = invocation->argument_count - 1;
    const char *path = invocation->arguments[traces];
    g_autoptr(Analysis) analysis =
        invocation_analyze(invocation, invocation->arguments, traces, error);
    g_autoptr(ViewPlan) plan = analysis ? view_plan_new(analysis->lineage, path, error) : NULL;
    if (!plan || (script && !views_write_script(plan, path, invocation->output, error)))
        return STATUS_ERROR;
    if (!invocation->output_path)
        return STATUS_DONE;
    if (!views_write_file(plan, invocation->output_path, error))
        return STATUS_ERROR;
    say_what_was_done(plan, invocation->output_path);
    return STATUS_DONE;
}

const Command virtualize_command = {
    .name = "virtualize",
    .usage = "TRACE... FILE",
    .summary = "Write a file anew, with its copies as virtual datasets over their sources",
    .description =
        "Everything else in FILE is kept, and FILE itself is not touched. The new file names its\n"
        "sources by relative paths, and is read back to prove it equal. Nothing is written if a\n"
        "source has changed, or if nothing in FILE is a copy.\n\n"
        "Examples:\n  dayu-analyze virtualize dayu-trace all.h5 --output light.h5\n"
        "  dayu-analyze virtualize dayu-trace all.h5 --script > stitch.py",
    .min_arguments = 2,
    .max_arguments = -1,
    .flags = TAKES_TRACE | WRITES_OWN_FILE,
    .options = options,
    .run = run,
};
