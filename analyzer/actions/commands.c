#include "actions/commands.h"

#include "actions/places.h"
#include "actions/spelling.h"

#include <glob.h>
#include <string.h>

enum { LEAST_FOLDED = 4 };

/* A command, as its options and then its operands. */
typedef struct {
    const Step *step;
    GStrv words;
    guint first_operand, count;
} Command;

static void command_clear(Command *command)
{
    g_strfreev(command->words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Command, command_clear)

static bool is_among(const char *word, const char *list)
{
    g_auto(GStrv) words = g_strsplit(list, " ", -1);
    return g_strv_contains((const char *const *)words, word);
}

static const char *folder_of(const Step *step)
{
    const char *folder = ((const Process *)step->processes->pdata[0])->directory;
    return folder ? folder : "/";
}

static bool names_file(const Command *command, guint place, const File *file)
{
    g_autofree char *path =
        g_canonicalize_filename(command->words[place], folder_of(command->step));
    return g_str_equal(path, file->path);
}

static bool names_any_file(const Command *command, guint place)
{
    FOR_EACH (Opening, opening, command->step->openings)
        if (names_file(command, place, opening->file))
            return true;
    return false;
}

/* `flags` stand alone, and `valued` options take the next word. */
static bool parse(Command *command, const Step *step, const char *programs, const char *flags,
                  const char *valued)
{
    *command = (Command){step, g_strsplit(step_command(step), " ", -1), 1, 0};
    command->count = g_strv_length(command->words);
    if (!command->count || !is_among(last_component(command->words[0]), programs))
        return false;
    for (guint *place = &command->first_operand; *place < command->count; ++*place) {
        if (is_among(command->words[*place], valued))
            ++*place;
        else if (!is_among(command->words[*place], flags))
            break;
    }
    return command->first_operand + 2 <= command->count;
}

static bool parse_cdo(Command *command, const Step *step)
{
    if (!parse(command, step, "cdo", "-s -O -L -r -a -w -v --silent --no_history --no_warnings",
               "-f -b -z -k -P -t -m"))
        return false;
    /* What starts like an option and is none of those cannot be told from an operator. */
    for (guint place = command->first_operand; place < command->count; place++) {
        const char *word = command->words[place];
        bool is_operator = *word == '-' || place == command->first_operand;
        if (is_operator ? strlen(word) < 3 || word[1] == '-' : !names_any_file(command, place))
            return false;
    }
    return true;
}

static bool parse_nco(Command *command, const Step *step, const char *programs, const char *valued)
{
    if (!parse(command, step, programs, "-O -A -h -C", valued))
        return false;
    for (guint place = command->first_operand; place < command->count; place++)
        if (!names_any_file(command, place))
            return false;
    return true;
}

/* How many words from `place` on a pattern stands for, as the folder is now; else 0. */
static guint count_matches(const Command *command, guint place, guint end, const char *pattern)
{
    g_autofree char *absolute = g_canonicalize_filename(pattern, folder_of(command->step));
    if (pattern[strspn(pattern, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-./*")] ||
        !strchr(pattern, '*'))
        return 0;
    glob_t found = {0};
    bool same = glob(absolute, 0, NULL, &found) == 0 && found.gl_pathc >= LEAST_FOLDED &&
                found.gl_pathc <= end - place;
    for (guint i = 0; same && i < found.gl_pathc; i++)
        same = names_file(command, place + i, &(File){.path = found.gl_pathv[i]});
    guint count = same ? (guint)found.gl_pathc : 0;
    globfree(&found);
    return count;
}

/* The shell has expanded the user's wildcards; this puts them back. */
static void put_words(const Command *command, guint place, guint end, GString *code)
{
    g_autofree char *tried = NULL;
    while (place < end) {
        const char *word = command->words[place], *name = last_component(word);
        g_autofree char *names = name_pattern(name);
        char *pattern = g_strdup_printf("%.*s%s", (int)(name - word), word, names);
        guint matched = g_strcmp0(pattern, tried) ? count_matches(command, place, end, pattern) : 0;
        g_free(tried);
        tried = pattern;
        g_string_append_c(code, ' ');
        if (matched)
            g_string_append(code, pattern);
        else
            spell_literal(LIBRARY_CDO, word, code);
        place += MAX(1, matched);
    }
}

char *command_as_typed(const Step *step)
{
    g_auto(Command) command = {step, g_strsplit(step_command(step), " ", -1), 1, 0};
    GString *text = g_string_new(NULL);
    put_words(&command, 0, g_strv_length(command.words), text);
    return g_strchug(g_string_free(text, FALSE));
}

/* Makes `operation`, which is that of the step before, the input of this one. An operator that
 * takes any number of files would take the files that follow it too, so it must come last. */
static bool wrap(const Command *command, const File *input, GString *operation)
{
    guint last = command->count - 2;
    if (input && !names_file(command, last, input))
        return false;
    g_autoptr(GString) outer = g_string_new(NULL);
    put_words(command, command->first_operand, input ? last : last + 1, outer);
    if (*command->words[command->first_operand] != '-')
        g_string_insert_c(outer, 1, '-');
    g_string_prepend(operation, outer->str);
    return true;
}

/* The format and the type of values pass from file to file. */
static void put_inherited(const Command *command, GString *code)
{
    for (guint place = 1; place < command->first_operand; place++)
        if (is_among(command->words[place], "-f -b"))
            put_words(command, place, place + 2, code);
}

void command_chain_cdo(const Phrase *phrase, GString *code)
{
    const GPtrArray *steps = phrase->finding->steps;
    g_autoptr(GString) operation = g_string_new(NULL), options = g_string_new(NULL);
    FOR_EACH (Step, step, steps) {
        g_auto(Command) command = {0};
        const File *input =
            step_index ? g_array_index(phrase->finding->subjects, Subject, step_index - 1).file
                       : NULL;
        if (!parse_cdo(&command, step) ||
            !g_str_equal(folder_of(step), folder_of(steps->pdata[0])) ||
            !wrap(&command, input, operation))
            return;
        if (step_index + 1 < steps->len) {
            put_inherited(&command, options);
            continue;
        }
        put_words(&command, 1, command.first_operand, options);
        /* A chain runs in threads, and HDF5 may not be built for them. */
        g_string_append_printf(code, "cdo%s%s%s", strstr(options->str, " -L") ? "" : " -L",
                               options->str, operation->str);
        put_words(&command, command.count - 1, command.count, code);
    }
}

static const Step *only_reader(const File *file, const Step *writer)
{
    const Step *reader = NULL;
    FOR_EACH (Opening, opening, file->openings) {
        if (opening->step == writer)
            continue;
        if (reader && opening->step != reader)
            return NULL;
        reader = opening->step;
    }
    return reader;
}

void command_skip_ncrcat(const Phrase *phrase, GString *code)
{
    const Step *writer = phrase->finding->steps->pdata[0];
    const Step *reader = only_reader(phrase->file, writer);
    g_auto(Command) gather = {0}, use = {0};
    if (!reader || !g_str_equal(folder_of(reader), folder_of(writer)) ||
        !parse_nco(&gather, writer, "ncrcat", "-v") ||
        !parse_nco(&use, reader, "ncra ncrcat", "-v -d -y -L") ||
        use.count != use.first_operand + 2)
        return;
    g_string_append(code, last_component(use.words[0]));
    put_words(&use, 1, use.first_operand, code);
    for (guint place = 1; place < gather.first_operand; place++)
        if (g_str_equal(gather.words[place], "-v") &&
            !g_strv_contains((const char *const *)use.words, "-v"))
            put_words(&gather, place, place + 2, code);
    put_words(&gather, gather.first_operand, gather.count - 1, code);
    put_words(&use, use.count - 1, use.count, code);
}

void command_append_in_place(const Phrase *phrase, GString *code)
{
    g_auto(Command) command = {0};
    if (!parse_nco(&command, phrase->finding->steps->pdata[0], "ncks", "-v -d") ||
        !g_strv_contains((const char *const *)command.words, "-A"))
        return;
    g_string_append(code, "ncks --no_tmp_fl");
    put_words(&command, 1, command.count, code);
}
