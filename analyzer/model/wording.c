#include "model/wording.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_LISTED = 3 };

static const char *keep_string(const Workflow *workflow, GString *string)
{
    const char *kept = workflow_intern(workflow, string->str);
    g_string_free(string, TRUE);
    return kept;
}

const char *say_format(const Workflow *workflow, const char *format, ...)
{
    GString *text = g_string_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(text, format, arguments);
    va_end(arguments);
    return keep_string(workflow, text);
}

const char *say_path(const Workflow *workflow, const char *path)
{
    return g_str_has_prefix(path, workflow->root) ? path + strlen(workflow->root) : path;
}

const char *say_file(const Workflow *workflow, const File *file)
{
    return say_path(workflow, file->path);
}

const char *say_dataset(const Workflow *workflow, const Dataset *dataset)
{
    if (!dataset->name || g_str_equal(dataset->name, "/"))
        return say_file(workflow, dataset->file);
    g_autofree char *name = netcdf_variable_path(dataset->name);
    g_autofree char *text = g_strconcat(say_file(workflow, dataset->file), ":", name, NULL);
    return workflow_intern(workflow, text);
}

const char *say_step(const Step *step)
{
    return step->quoted;
}

const char *say_steps(const Workflow *workflow, const GPtrArray *steps)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    FOR_EACH (Step, step, steps) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, step->stage));
        g_hash_table_insert(counts, step->stage, GUINT_TO_POINTER(count + 1));
    }
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Step, step, steps) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, step->stage));
        if (count == 1)
            g_ptr_array_add(words, g_strdup(say_step(step)));
        else if (count > 1)
            g_ptr_array_add(words,
                            g_strdup_printf("%s (%s)", step->name, say_count(count, "step").text));
        g_hash_table_remove(counts, step->stage);
    }
    return say_list(workflow, words);
}

const char *say_list(const Workflow *workflow, const GPtrArray *words)
{
    guint count = list_length(words);
    guint shown = count <= MOST_LISTED + 1 ? count : MOST_LISTED;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < shown; i++) {
        if (i)
            g_string_append(text, i + 1 == count ? " and " : ", ");
        g_string_append(text, g_ptr_array_index(words, i));
    }
    if (shown < count)
        g_string_append_printf(text, " and %s more", say_number(count - shown).text);
    return keep_string(workflow, text);
}

const char *say_shape(const Workflow *workflow, int rank, const int64_t *lengths)
{
    GString *text = g_string_new("(");
    for (int axis = 0; axis < rank; axis++)
        g_string_append_printf(text, "%s%" PRId64, axis ? ", " : "", lengths[axis]);
    return keep_string(workflow, g_string_append(text, rank == 1 ? ",)" : ")"));
}

json_t *subject_json(const File *file, const Dataset *dataset)
{
    json_t *object = json_object();
    json_object_set_new_nocheck(object, "file", text_json(file->path));
    json_object_set_new_nocheck(object, "dataset", text_json(dataset ? dataset->name : NULL));
    return object;
}
