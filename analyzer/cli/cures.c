#include "actions/samples.h"
#include "cli/command.h"
#include "report/terminal.h"

static GPtrArray *list_kinds(void)
{
    GPtrArray *kinds = g_ptr_array_new();
    for (Advice advice = {0}; advice.kind < ADVICE_KINDS; advice.kind++) {
        const char *kind = cure_of(&advice)->action;
        if (kind && !g_ptr_array_find_with_equal_func(kinds, kind, g_str_equal, NULL))
            g_ptr_array_add(kinds, (char *)kind);
    }
    g_ptr_array_add(kinds, NULL);
    return kinds;
}

static void put_sample(Terminal *terminal, const Sample *sample, const Sample *before)
{
    if (!before || !g_str_equal(before->title, sample->title)) {
        if (before)
            terminal_end(terminal);
        terminal_put(terminal, STYLE_BOLD, "%s: %s", sample->kind, sample->title);
        terminal_end(terminal);
    }
    terminal_put(terminal, STYLE_DIM, "  %s%s", sample->library,
                 sample->for_zarr && !g_str_equal(sample->library, "zarr") ? " on Zarr" : "");
    terminal_end(terminal);
    g_auto(GStrv) lines = g_strsplit(sample->code, "\n", -1);
    for (char **line = lines; *line; line++)
        terminal_put_code(terminal, 4, *line);
}

static json_t *sample_json(const Sample *sample)
{
    return json_pack("{ss ss ss sb ss ss}", "kind", sample->kind, "cure", sample->cure, "library",
                     sample->library, "zarr", sample->for_zarr, "title", sample->title, "code",
                     sample->code);
}

static Status run(Invocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) kinds = list_kinds();
    const char *kind = NULL;
    if (invocation->argument_count > 0) {
        int chosen =
            choose("KIND", invocation->arguments[0], (const char *const *)kinds->pdata, error);
        if (chosen < 0)
            return STATUS_ERROR;
        kind = kinds->pdata[chosen];
    }

    bool as_json = g_str_equal(invocation->format, "json");
    Terminal terminal = terminal_for(invocation->output);
    g_autoptr(GArray) samples = samples_of_cures();
    json_t *array = json_array();
    const Sample *before = NULL;
    FOR_EACH_VALUE (Sample, sample, samples) {
        if (kind && !g_str_equal(kind, sample->kind))
            continue;
        if (as_json)
            json_array_append_new(array, sample_json(sample));
        else
            put_sample(&terminal, sample, before);
        before = sample;
    }
    if (as_json) {
        json_dumpf(array, invocation->output, JSON_INDENT(1));
        fputc('\n', invocation->output);
    } else if (!before) {
        fprintf(invocation->output, "%s has no code that suits every program.\n", kind);
    }
    json_decref(array);
    return STATUS_DONE;
}

const Command cures_command = {
    .name = "cures",
    .usage = "[KIND]",
    .summary = "Show the code for a kind of action in every library",
    .description =
        "A report gives the code for the library that it saw. This gives it for all, with\n"
        "made-up names and sizes.\n\n"
        "Examples:\n"
        "  dayu-analyze cures enlarge-cache",
    .max_arguments = 1,
    .formats = (const char *const[]){"text", "json", NULL},
    .run = run,
};
