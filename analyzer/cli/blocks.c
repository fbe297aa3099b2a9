#include "report/blocks.h"
#include "cli/command.h"
#include "export/kerchunk.h"

static gboolean by_dataset;

static const GOptionEntry options[] = {
    {"datasets", 0, 0, G_OPTION_ARG_NONE, &by_dataset,
     "A row for each dataset: whether direct access is safe, or why not", NULL},
    {0},
};

static bool write_output(const Invocation *invocation, GPtrArray *remarks, GError **error)
{
    const char *path = invocation->arguments[0];
    bool kerchunk = g_str_equal(invocation->format, "kerchunk");
    if (kerchunk && by_dataset) {
        g_set_error(error, DAYU_ERROR, 0, "--datasets gives rows: use --format csv or jsonl");
        return false;
    }
    if (kerchunk)
        return kerchunk_write(path, invocation->output, remarks, error);
    RowFormat format = g_str_equal(invocation->format, "csv") ? ROWS_CSV : ROWS_JSONL;
    return by_dataset ? blocks_write_datasets(path, format, invocation->output, error)
                      : blocks_write(path, format, invocation->output, remarks, error);
}

static Status run(Invocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
    if (!write_output(invocation, remarks, error))
        return STATUS_ERROR;
    FOR_EACH (const char, remark, remarks) {
        g_autofree char *line = g_strdup_printf("%s: %s", invocation->arguments[0], remark);
        g_autofree char *printable = text_printable(line);
        fprintf(stderr, "dayu-analyze: %s\n", printable);
    }
    return STATUS_DONE;
}

const Command blocks_command = {
    .name = "blocks",
    .usage = "FILE",
    .summary = "List where an HDF5 or netCDF-3 file's data lies, for reading it directly",
    .description =
        "A row says that `size` bytes at `offset` of `file` hold the dataset's elements from\n"
        "`start` on, in `shape`. The bytes form an array of `stored_shape`, which is larger for\n"
        "an edge chunk. `direct` says whether plain reads give the dataset's values, and\n"
        "`obstacles` why not.\n\n"
        "Examples:\n  dayu-analyze blocks out.h5 --datasets\n"
        "  dayu-analyze blocks out.nc --format kerchunk --output out.json",
    .min_arguments = 1,
    .max_arguments = 1,
    .formats = (const char *const[]){"csv", "jsonl", "kerchunk", NULL},
    .options = options,
    .run = run,
};
