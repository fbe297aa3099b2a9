#include "sites/text.h"

#include <fnmatch.h>
#include <jansson.h>

#define LARGEST_FILE (64 << 20)
#define LONGEST_LINE 400 /* characters */

struct Texts {
    GHashTable *files;   /* Text or NULL, by path */
    GHashTable *cells;   /* Text, by the kernel's name for it within the notebook's folder */
    GHashTable *folders; /* whose notebooks have been read */
};

static void text_free(Text *text)
{
    if (!text)
        return;
    g_free(text->path);
    g_ptr_array_unref(text->lines);
    g_free(text);
}

Texts *texts_new(void)
{
    Texts *texts = g_new(Texts, 1);
    texts->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)text_free);
    texts->cells =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)text_free);
    texts->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return texts;
}

void texts_free(Texts *texts)
{
    g_hash_table_unref(texts->files);
    g_hash_table_unref(texts->cells);
    g_hash_table_unref(texts->folders);
    g_free(texts);
}

static Text *text_new(const char *path, int cell, const char *content)
{
    Text *text = g_new0(Text, 1);
    text->path = g_strdup(path);
    text->cell = cell;
    text->lines = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_strsplit(content, "\n", -1);
    for (char **each = lines; *each; each++) {
        char *line = g_utf8_make_valid(g_strstrip(*each), -1);
        if (g_utf8_strlen(line, -1) > LONGEST_LINE)
            strcpy(g_utf8_offset_to_pointer(line, LONGEST_LINE - 3), "...");
        /* IPython drops the empty lines before a cell's code. */
        if (*line || !cell || text->lines->len)
            g_ptr_array_add(text->lines, line);
        else
            g_free(line);
    }
    return text;
}

static char *read_whole(const char *path, struct stat *status)
{
    char *content = NULL;
    if (stat(path, status) == 0 && S_ISREG(status->st_mode) && status->st_size <= LARGEST_FILE)
        g_file_get_contents(path, &content, NULL, NULL);
    return content;
}

const Text *texts_file(Texts *texts, const char *path)
{
    Text *text = NULL;
    if (g_hash_table_lookup_extended(texts->files, path, NULL, (void **)&text))
        return text;
    struct stat status;
    g_autofree char *content = read_whole(path, &status);
    if (content) {
        text = text_new(path, 0, content);
        text->status = status;
    }
    g_hash_table_insert(texts->files, g_strdup(path), text);
    return text;
}

bool text_is_cell(const char *name)
{
    return fnmatch("*/ipykernel_[0-9]*/[0-9]*.py", name, 0) == 0 ||
           g_str_has_prefix(name, "<ipython-input-");
}

/* ipykernel names a cell by MurmurHash2 of its code, with this seed. */
static guint32 name_of_cell(const GString *code)
{
    const guint32 factor = 0x5bd1e995;
    guint32 hash = 0xc70f6907 ^ (guint32)code->len;
    for (gsize at = 0; at < code->len; at += 4) {
        guint32 word = 0;
        memcpy(&word, code->str + at, MIN(4, code->len - at));
        word = GUINT32_FROM_LE(word);
        if (code->len - at >= 4) {
            word *= factor;
            hash = hash * factor ^ (word ^ word >> 24) * factor;
        } else {
            hash = (hash ^ word) * factor;
        }
    }
    hash = (hash ^ hash >> 13) * factor;
    return hash ^ hash >> 15;
}

static void append_string(GString *code, const json_t *string)
{
    if (json_is_string(string))
        g_string_append(code, json_string_value(string));
}

static void read_notebook(Texts *texts, const char *folder, const char *path)
{
    struct stat status;
    g_autofree char *content = read_whole(path, &status);
    json_t *notebook = content ? json_loads(content, 0, NULL) : NULL, *cell, *line;
    size_t cell_index, line_index;
    int number = 0;
    json_array_foreach(json_object_get(notebook, "cells"), cell_index, cell)
    {
        if (g_strcmp0(json_string_value(json_object_get(cell, "cell_type")), "code") != 0)
            continue;
        g_autoptr(GString) code = g_string_new(NULL);
        append_string(code, json_object_get(cell, "source"));
        json_array_foreach(json_object_get(cell, "source"), line_index, line)
            append_string(code, line);
        number++;
        g_autofree char *name = g_strdup_printf("%s/%u.py", folder, name_of_cell(code));
        if (!g_hash_table_contains(texts->cells, name))
            g_hash_table_insert(texts->cells, g_strdup(name), text_new(path, number, code->str));
    }
    json_decref(notebook);
}

/* Executing `a.ipynb` leaves a copy, such as `a.nbconvert.ipynb`, which should come second. */
static int by_length(const void *a, const void *b)
{
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    size_t lengths[] = {strlen(first), strlen(second)};
    return lengths[0] == lengths[1] ? strcmp(first, second) : lengths[0] < lengths[1] ? -1 : 1;
}

static void read_notebooks(Texts *texts, const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_str_has_suffix(name, ".ipynb"))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, by_length);
    for (guint i = 0; i < paths->len; i++)
        read_notebook(texts, folder, g_ptr_array_index(paths, i));
}

const Text *texts_cell(Texts *texts, const char *name, const char *folder)
{
    if (!folder)
        return NULL;
    if (g_hash_table_add(texts->folders, g_strdup(folder)))
        read_notebooks(texts, folder);
    g_autofree char *last = g_path_get_basename(name);
    g_autofree char *key = g_strdup_printf("%s/%s", folder, last);
    return g_hash_table_lookup(texts->cells, key);
}

const char *text_line(const Text *text, int number)
{
    bool has_it = text && number > 0 && (guint)number <= text->lines->len;
    return has_it ? g_ptr_array_index(text->lines, number - 1) : NULL;
}
