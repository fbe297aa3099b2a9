#include "actions/spelling.h"

#include "base/names.h"
#include "model/wording.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_SPELLED_OUT = 2 };

bool library_is_tool(Library library)
{
    return library == LIBRARY_CDO || library == LIBRARY_NCO || library == LIBRARY_HDF5_TOOLS ||
           library == LIBRARY_NETCDF_TOOLS;
}

bool library_is_netcdf(Library library)
{
    return library == LIBRARY_NETCDF4_PYTHON || library == LIBRARY_XARRAY ||
           library == LIBRARY_NETCDF_C || library == LIBRARY_NETCDF_FORTRAN ||
           library == LIBRARY_CDO || library == LIBRARY_NCO || library == LIBRARY_NETCDF_TOOLS;
}

bool library_is_fortran(Library library)
{
    return library == LIBRARY_HDF5_FORTRAN || library == LIBRARY_NETCDF_FORTRAN;
}

/* C, Python and bash's $'...' share these escapes. */
static void put_escaped(const char *name, const char *special, GString *code)
{
    g_autofree char *printable = text_printable(name);
    bool is_printable = g_str_equal(printable, name);
    for (const guchar *at = (const guchar *)name; *at; at++) {
        if (strchr(special, *at))
            g_string_append_printf(code, "\\%c", *at);
        else if (is_printable || g_ascii_isprint(*at))
            g_string_append_c(code, (char)*at);
        else
            g_string_append_printf(code, "\\%03o", *at);
    }
}

static void spell_shell_word(const char *word, GString *code)
{
    g_autofree char *printable = text_printable(word);
    g_autofree char *quoted = g_shell_quote(word);
    if (*word && !word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=.,/:@%")]) {
        g_string_append(code, word);
    } else if (g_str_equal(printable, word)) {
        g_string_append(code, quoted);
    } else {
        put_escaped(word, "\\'", g_string_append(code, "$'"));
        g_string_append_c(code, '\'');
    }
}

void spell_literal(Library library, const char *name, GString *code)
{
    if (library_is_tool(library)) {
        spell_shell_word(name, code);
        return;
    }
    g_string_append_c(code, '"');
    if (library_is_fortran(library)) {
        g_autofree char *printable = text_printable(name);
        g_autoptr(GString) doubled = g_string_new(printable);
        g_string_replace(doubled, "\"", "\"\"", 0);
        g_string_append(code, doubled->str);
    } else {
        put_escaped(name, "\\\"", code);
    }
    g_string_append_c(code, '"');
}

void spell_lengths(Library library, int rank, const int64_t *lengths, GString *code)
{
    const char *between = library == LIBRARY_HDF5_TOOLS ? "x"
                          : library_is_tool(library)    ? ","
                                                        : ", ";
    for (int axis = 0; axis < rank; axis++)
        g_string_append_printf(code, "%s%" PRId64, axis ? between : "",
                               lengths[library_is_fortran(library) ? rank - 1 - axis : axis]);
}

/* Distinct names, of which those that differ only in their numbers read as one. */
typedef struct {
    GHashTable *seen, *places;
    GPtrArray *names, *families;
} Names;

static Names names_new(void)
{
    return (Names){g_hash_table_new(g_str_hash, g_str_equal),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), g_ptr_array_new(),
                   g_ptr_array_new_with_free_func(g_free)};
}

static void names_clear(Names *names)
{
    g_hash_table_unref(names->seen);
    g_hash_table_unref(names->places);
    g_ptr_array_unref(names->names);
    g_ptr_array_unref(names->families);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Names, names_clear)

static void names_add(Names *names, const char *name)
{
    if (!g_hash_table_add(names->seen, (char *)name))
        return;
    g_ptr_array_add(names->names, (char *)name);
    g_autofree char *pattern = name_pattern(name);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(names->places, pattern));
    if (!place) {
        g_ptr_array_add(names->families, NULL);
        place = names->families->len;
        g_hash_table_insert(names->places, g_steal_pointer(&pattern), GUINT_TO_POINTER(place));
    }
    name_cover((char **)&names->families->pdata[place - 1], name);
}

/* Findings are ranked by their times, and an action's title should not change with those. */
static const GPtrArray *names_shown(Names *names)
{
    GPtrArray *shown = names->names->len > MOST_SPELLED_OUT ? names->families : names->names;
    g_ptr_array_sort(shown, names_compare);
    return shown;
}

const char *say_files_of(const Workflow *workflow, const GArray *subjects)
{
    g_auto(Names) files = names_new();
    FOR_EACH_VALUE (Subject, subject, subjects)
        names_add(&files, say_file(workflow, subject->file));
    const char *list = say_list(workflow, names_shown(&files));
    if (names_shown(&files)->len == files.names->len)
        return list;
    return say_format(workflow, "%s (%s)", list, say_count(files.names->len, "file").text);
}

const char *say_subjects(const Workflow *workflow, const GArray *subjects)
{
    g_auto(Names) datasets = names_new();
    FOR_EACH_VALUE (Subject, subject, subjects)
        if (subject->dataset && subject->dataset->name && !g_str_equal(subject->dataset->name, "/"))
            names_add(&datasets, subject->dataset->name);
    const char *files = say_files_of(workflow, subjects);
    if (!datasets.names->len)
        return files;
    if (subjects->len == 1)
        return say_dataset(workflow, g_array_index(subjects, Subject, 0).dataset);
    return say_format(workflow, "%s in %s", say_list(workflow, names_shown(&datasets)), files);
}
