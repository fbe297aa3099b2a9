#include "cli/command.h"
#include "viz/build.h"
#include "viz/draw.h"

static char *level_word, *group_word, *page_word, *interval_word;
static int fold_above = FOLD_ABOVE_DEFAULT;
static gboolean no_fold, no_findings;
static GraphOptions graph_options = {.depth = 1};

static const GOptionEntry options[] = {
    {"level", 0, 0, G_OPTION_ARG_FILENAME, &level_word, "How much detail to draw (dataset)",
     "task|file|dataset|address"},
    {"focus", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &graph_options.focus,
     "Draw only these steps, files or datasets and their neighbours", "GLOB"},
    {"depth", 0, 0, G_OPTION_ARG_INT, &graph_options.depth,
     "How many steps away from the focus to go (1)", "N"},
    {"filter", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &graph_options.filter,
     "Keep only these steps, files or datasets", "GLOB"},
    {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &graph_options.exclude,
     "Leave out these steps, files or datasets", "GLOB"},
    {"group", 0, 0, G_OPTION_ARG_FILENAME, &group_word, "What to fold by", "stage|host|time"},
    {"interval", 0, 0, G_OPTION_ARG_FILENAME, &interval_word,
     "The length of a group by time (an eighth of the run)", "TIME"},
    {"fold-above", 0, 0, G_OPTION_ARG_INT, &fold_above,
     "Fold like nodes if there are more than this (40)", "N"},
    {"no-fold", 0, 0, G_OPTION_ARG_NONE, &no_fold, "Draw every node, however many", NULL},
    {"page-size", 0, 0, G_OPTION_ARG_FILENAME, &page_word,
     "The size of a region at the address level, such as 64KiB", "SIZE"},
    {"no-findings", 0, 0, G_OPTION_ARG_NONE, &no_findings, "Run no rules and mark nothing", NULL},
    {0}};

/* Leaves `amount` alone if the option was not given. `scale` makes a whole number of it. */
static bool read_amount(const char *option, const char *word, Unit unit, double scale,
                        int64_t *amount, GError **error)
{
    double value;
    if (!word)
        return true;
    if (!parse_amount(option, word, unit, &value, error))
        return false;
    if (!(value * scale >= 1 && value * scale < 0x1p62)) {
        g_set_error(error, DAYU_ERROR, 0, "%s '%s' is out of range", option, word);
        return false;
    }
    *amount = (int64_t)(value * scale);
    return true;
}

static const char *contradiction(const FoldOptions *fold)
{
    if (graph_options.depth < 0 || fold_above < 0)
        return "--depth and --fold-above cannot be negative";
    if (interval_word && fold->grouping != GROUP_TIME)
        return "--interval needs --group time";
    if (page_word && graph_options.level != LEVEL_ADDRESS)
        return "--page-size needs --level address";
    if (no_fold && group_word)
        return "--group folds the graph, so it cannot go with --no-fold";
    return NULL;
}

static bool read_options(FoldOptions *fold, GError **error)
{
    static const char *const groupings[] = {"stage", "host", "time", NULL};
    int level = level_word ? choose("--level", level_word, level_names, error) : LEVEL_DATASET;
    if (level < 0)
        return false;
    int grouping = group_word ? choose("--group", group_word, groupings, error) : GROUP_NONE;
    if (grouping < 0)
        return false;
    graph_options.level = level;
    fold->grouping = grouping;
    if (contradiction(fold)) {
        g_set_error_literal(error, DAYU_ERROR, 0, contradiction(fold));
        return false;
    }
    fold->fold_above = no_fold ? G_MAXUINT : (guint)fold_above;
    return read_amount("--interval", interval_word, UNIT_SECONDS, TIME_SECOND, &fold->interval,
                       error) &&
           read_amount("--page-size", page_word, UNIT_BYTES, 1, &graph_options.page_size, error);
}

static Status run(Invocation *invocation, GError **error)
{
    FoldOptions fold = {0};
    if (!read_options(&fold, error))
        return STATUS_ERROR;
    invocation->settings.no_rules = no_findings;
    g_autoptr(Analysis) analysis =
        invocation_analyze(invocation, invocation->arguments, invocation->argument_count, error);
    if (!analysis)
        return STATUS_ERROR;
    g_autoptr(Graph) graph = graph_build(analysis, &graph_options, error);
    if (!graph)
        return STATUS_ERROR;
    g_autoptr(Figure) figure = figure_fold(graph, &fold);
    g_autoptr(GString) picture = figure_render(figure, invocation->format, error);
    if (!picture)
        return STATUS_ERROR;
    fwrite(picture->str, 1, picture->len, invocation->output);
    return STATUS_DONE;
}

const Command graph_command = {
    .name = "graph",
    .usage = "[TRACE...]",
    .summary = "Draw how data flows between the steps",
    .description =
        "A GLOB names a step, a file, a dataset or FILE:DATASET, and may be repeated.\n\n"
        "Examples:\n"
        "  dayu-analyze graph dayu-trace --output flow.svg\n"
        "  dayu-analyze graph dayu-trace --level file --focus train --output train.pdf",
    .max_arguments = -1,
    .flags = TAKES_TRACE | TAKES_RULES,
    .formats = (const char *const[]){"dot", "svg", "png", "pdf", NULL},
    .options = options,
    .run = run,
};
