#include "cli/options.h"

#include "trace/nearest.h"

#include <stdlib.h>
#include <string.h>

/* Clocks that NTP keeps are within milliseconds; this also covers a node that has lost it lately.
 */
#define DEFAULT_SKEW (2 * TIME_SECOND)

/* Taken as file names, so that GLib leaves their bytes alone whatever the locale. */
static struct {
    char *output, *format, *run, *skew, *detail;
    char **keep, **only, **ignore, **assignments, **path_maps, **arguments;
    gboolean verify;
} given;

static const GOptionEntry output_options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "Write to FILE", "FILE"},
    {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.arguments, NULL, NULL},
    {0},
};

static const GOptionEntry trace_options[] = {
    {"run", 0, 0, G_OPTION_ARG_FILENAME, &given.run, "Of several runs in the trace, take this one",
     "NUMBER|LABEL|last"},
    {"skew", 0, 0, G_OPTION_ARG_FILENAME, &given.skew, "How far the hosts' clocks may differ (2s)",
     "TIME"},
    {"detail", 0, 0, G_OPTION_ARG_FILENAME, &given.detail,
     "Sum up scattered calls if the trace is larger (128MiB)", "SIZE"},
    {"map-path", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.path_maps,
     "The run's folder OLD is now NEW; may be repeated", "OLD=NEW"},
    {0},
};

static const GOptionEntry rule_options[] = {
    {"keep", 'k', 0, G_OPTION_ARG_FILENAME_ARRAY, &given.keep, "Declare results; may be repeated",
     "FILE[:DATASET]"},
    {"verify", 0, 0, G_OPTION_ARG_NONE, &given.verify,
     "Compare all values of suspected copies, however large", NULL},
    {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.only, "Run these rules alone", "RULE,..."},
    {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.ignore, "Leave these rules out",
     "RULE,..."},
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.assignments,
     "Set a threshold that `rules` lists", "NAME=VALUE"},
    {0},
};

static void add_entries(GArray *entries, const GOptionEntry *more)
{
    for (; more && more->long_name; more++)
        g_array_append_vals(entries, more, 1);
}

static void suggest_option(const Command *command, const GArray *entries, char **argv,
                           GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, "help");
    FOR_EACH_VALUE (GOptionEntry, entry, entries)
        g_ptr_array_add(names, (char *)entry->long_name);
    g_ptr_array_add(names, NULL);

    for (; *argv && strcmp(*argv, "--") != 0; argv++) {
        const char *start = *argv + strspn(*argv, "-");
        g_autofree char *name = g_strndup(start, strcspn(start, "="));
        bool is_known =
            start == *argv + 2 && g_strv_contains((const char *const *)names->pdata, name);
        const char *nearest = trace_nearest(name, (const char *const *)names->pdata);
        if (start != *argv && strlen(name) > 1 && !is_known && nearest) {
            g_clear_error(error);
            g_set_error(error, DAYU_ERROR, 0, "%s: unknown option %s. Did you mean --%s?",
                        command->name, *argv, nearest);
            return;
        }
    }
    g_autofree char *cause = g_strdup((*error)->message);
    g_clear_error(error);
    g_set_error(error, DAYU_ERROR, 0, "%s: %s. See `dayu-analyze %s --help`", command->name, cause,
                command->name);
}

static bool parse_words(const Command *command, char **argv, GError **error)
{
    g_autofree char *formats = command->formats ? g_strjoinv("|", (char **)command->formats) : NULL;
    const GOptionEntry format_options[] = {
        {"format", 'f', 0, G_OPTION_ARG_FILENAME, &given.format,
         "By default as FILE's extension says, else the first", formats},
        {0},
    };
    g_autoptr(GArray) entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    add_entries(entries, command->options);
    add_entries(entries, command->flags & TAKES_RULES ? rule_options : NULL);
    add_entries(entries, command->flags & TAKES_TRACE ? trace_options : NULL);
    add_entries(entries, formats ? format_options : NULL);
    add_entries(entries, output_options);

    g_autofree char *program = g_strconcat("dayu-analyze ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->usage);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->description);
    g_option_context_add_main_entries(context, (GOptionEntry *)entries->data, NULL);
    g_auto(GStrv) words = g_strdupv(argv);
    if (g_option_context_parse_strv(context, &words, error))
        return true;
    suggest_option(command, entries, argv, error);
    return false;
}

static const char *format_of_extension(const char *extension)
{
    static const char *const aliases[][2] = {
        {"txt", "text"}, {"htm", "html"}, {"gv", "dot"}, {"ndjson", "jsonl"}};
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (g_str_equal(extension, aliases[i][0]))
            return aliases[i][1];
    return extension;
}

static bool pick_format(const Command *command, Invocation *invocation, GError **error)
{
    static const char *const well_known[] = {"json", "jsonl", "csv", "html", "dot", "svg",
                                             "png",  "pdf",   "jpg", "jpeg", NULL};
    const char *const *formats = command->formats;
    if (!formats)
        return true;
    int place = given.format ? choose("--format", given.format, formats, error) : 0;
    const char *dot = given.output && !given.format ? strrchr(given.output, '.') : NULL;
    if (dot) {
        g_autofree char *extension = g_ascii_strdown(dot + 1, -1);
        const char *format = format_of_extension(extension);
        if (g_str_equal(format, "json") && g_strv_contains(formats, "kerchunk"))
            format = "kerchunk";
        /* Text in a file that is named as another format would mislead. */
        if (g_strv_contains(formats, format) || g_strv_contains(well_known, format))
            place = choose("the format of --output", format, formats, error);
    }
    invocation->format = place < 0 ? NULL : formats[place];
    return place >= 0;
}

/* Splits "a,b" and spells each name as its rule does. */
static bool name_rules(char ***lists, GError **error)
{
    if (!*lists)
        return true;
    g_autofree char *joined = g_strjoinv(",", *lists);
    g_auto(GStrv) words = g_strsplit_set(joined, ", ", -1);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **word = words; *word; word++) {
        const Rule *rule = **word ? rule_named(*word, error) : NULL;
        if (rule)
            g_strv_builder_add(names, rule->name);
        else if (**word)
            return false;
    }
    g_strfreev(*lists);
    *lists = g_strv_builder_end(names);
    return true;
}

static const char *folder_name(const char *typed)
{
    g_autofree char *resolved = realpath(typed, NULL);
    g_autofree char *absolute = g_canonicalize_filename(resolved ? resolved : typed, NULL);
    return g_intern_string(g_str_equal(absolute, "/") ? "" : absolute);
}

/* Either name may hold the sign, so the split is where a folder follows. */
static bool parse_path_map(const char *text, PathMap *map, GError **error)
{
    for (const char *sign = strchr(text, '='); sign && sign > text; sign = strchr(sign + 1, '=')) {
        g_autofree char *from = g_strndup(text, (gsize)(sign - text));
        /* Shells leave a tilde alone in the middle of a word. */
        g_autofree char *to = g_str_has_prefix(sign, "=~/")
                                  ? g_strconcat(g_get_home_dir(), sign + 2, NULL)
                                  : g_strdup(sign + 1);
        if (g_file_test(to, G_FILE_TEST_IS_DIR)) {
            /* The old name may be a link to the new one by now. */
            g_autofree char *old = g_canonicalize_filename(from, NULL);
            *map = (PathMap){g_intern_string(g_str_equal(old, "/") ? "" : old), folder_name(to)};
            return true;
        }
    }
    g_set_error(error, DAYU_ERROR, 0,
                "--map-path %s: give OLD=NEW, where NEW is a folder that exists", text);
    return false;
}

static bool take_path_maps(Invocation *invocation, GError **error)
{
    static GArray *maps;
    for (char **text = given.path_maps; text && *text; text++) {
        PathMap map;
        if (!parse_path_map(*text, &map, error))
            return false;
        if (!maps)
            maps = g_array_new(FALSE, FALSE, sizeof(PathMap));
        g_array_append_val(maps, map);
    }
    invocation->ingest.path_maps = maps;
    return true;
}

static bool take_settings(Invocation *invocation, GError **error)
{
    Settings *settings = &invocation->settings;
    settings_init(settings);
    for (char **assignment = given.assignments; assignment && *assignment; assignment++)
        if (!settings_set_threshold(settings, *assignment, error))
            return false;
    double skew = time_seconds(DEFAULT_SKEW), detail = 0;
    if (!name_rules(&given.only, error) || !name_rules(&given.ignore, error) ||
        (given.skew && !parse_amount("--skew", given.skew, UNIT_SECONDS, &skew, error)) ||
        (given.detail && !parse_amount("--detail", given.detail, UNIT_BYTES, &detail, error)))
        return false;
    if (given.only && !*given.only) {
        g_set_error(error, DAYU_ERROR, 0, "--only names no rule; `dayu-analyze rules` lists them");
        return false;
    }
    settings->keep = given.keep;
    settings->only = given.only;
    settings->ignore = given.ignore;
    settings->verify = given.verify;
    invocation->ingest.run = given.run;
    invocation->ingest.detail = given.detail ? (int64_t)CLAMP(detail, 1, 1e18) : 0;
    invocation->ingest.skew = (Time)(MIN(skew, 1e9) * (double)TIME_SECOND);
    return take_path_maps(invocation, error);
}

bool options_parse(const Command *command, char **argv, Invocation *invocation, GError **error)
{
    static char *implied[2];
    if (!parse_words(command, argv, error))
        return false;
    char *folder = getenv("DAYU_DIR");
    if (command->flags & TAKES_TRACE && !command->min_arguments)
        implied[0] = folder && *folder ? folder : TRACE_DEFAULT_FOLDER;
    invocation->arguments = given.arguments ? given.arguments : implied;
    int count = invocation->argument_count = (int)g_strv_length(invocation->arguments);
    if (count < command->min_arguments ||
        (command->max_arguments >= 0 && count > command->max_arguments)) {
        g_set_error(error, DAYU_ERROR, 0, "too %s arguments. Usage: dayu-analyze %s %s",
                    count < command->min_arguments ? "few" : "many", command->name, command->usage);
        if (given.keep && count > command->min_arguments)
            suggest_quoting_keep(error);
        return false;
    }
    invocation->output_path = g_strcmp0(given.output, "-") == 0 ? NULL : given.output;
    if (!pick_format(command, invocation, error) || !take_settings(invocation, error))
        return false;
    invocation->settings.no_rules = !(command->flags & TAKES_RULES);
    return true;
}
