#include "sites/lost_lines.h"

#include "base/base.h"

#include <string.h>

typedef struct {
    const Place *place;
    uint64_t address;
} Call;

/* One procedure's calls of one name. */
typedef struct {
    GArray *lines; /* int: in the source */
    GArray *seen;  /* Call, by address */
} Calls;

struct LostLines {
    GHashTable *by_name, *by_place; /* to Calls */
};

static void calls_free(void *pointer)
{
    Calls *calls = pointer;
    g_array_unref(calls->lines);
    g_array_unref(calls->seen);
    g_free(calls);
}

LostLines *lost_lines_new(void)
{
    LostLines *lost = g_new(LostLines, 1);
    lost->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, calls_free);
    lost->by_place = g_hash_table_new(NULL, NULL);
    return lost;
}

void lost_lines_free(LostLines *lost)
{
    g_hash_table_unref(lost->by_name);
    g_hash_table_unref(lost->by_place);
    g_free(lost);
}

static GArray *lines_calling(const Text *source, int first, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("^[^!]*\\bcall\\s+%s\\b", name);
    g_autoptr(GRegex) call = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) end = g_regex_new("^(contains|end\\s*(subroutine|function|program|$))",
                                        G_REGEX_CASELESS, 0, NULL);
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(int));
    const char *text;
    for (int line = first; call && (text = text_line(source, line)); line++) {
        if (g_regex_match(end, text, 0, NULL))
            break;
        if (g_regex_match(call, text, 0, NULL))
            g_array_append_val(lines, line);
    }
    return lines;
}

static Calls *calls_of(LostLines *lost, const Place *place, const Text *source, const char *name)
{
    g_autofree char *key = g_strdup_printf("%p %d %s", place->file, place->function_line, name);
    Calls *calls = g_hash_table_lookup(lost->by_name, key);
    if (!calls) {
        calls = g_new(Calls, 1);
        calls->lines = lines_calling(source, place->function_line, name);
        calls->seen = g_array_new(FALSE, FALSE, sizeof(Call));
        g_hash_table_insert(lost->by_name, g_steal_pointer(&key), calls);
    }
    return calls;
}

static int compare_calls(const void *first, const void *second)
{
    return COMPARE(((const Call *)first)->address, ((const Call *)second)->address);
}

void lost_lines_note(LostLines *lost, const Place *place, uint64_t address, const Text *source,
                     const char *callee)
{
    if (g_hash_table_contains(lost->by_place, place))
        return;
    Calls *calls = calls_of(lost, place, source, callee);
    if (!calls->lines->len) { /* a generic name: h5dwrite_f stands for h5dwrite_rkind_8_rank_1 */
        g_autofree char *stem = g_strdup_printf("%.*s(_\\w*)?", (int)strcspn(callee, "_"), callee);
        calls = calls_of(lost, place, source, stem);
    }
    g_array_append_vals(calls->seen, &(Call){place, address}, 1);
    g_array_sort(calls->seen, compare_calls);
    g_hash_table_insert(lost->by_place, (void *)place, calls);
}

static bool is_lost(const Place *place)
{
    return place->line == place->function_line;
}

int lost_lines_find(const LostLines *lost, const Place *place)
{
    const Calls *calls = is_lost(place) ? g_hash_table_lookup(lost->by_place, place) : NULL;
    if (calls && calls->lines->len == 1)
        return g_array_index(calls->lines, int, 0);
    if (!calls || calls->lines->len != calls->seen->len)
        return place->line;
    const int *lines = &g_array_index(calls->lines, int, 0);
    int found = place->line;
    for (guint i = 0; i < calls->seen->len; i++) {
        const Place *other = g_array_index(calls->seen, Call, i).place;
        bool in_order =
            other->line >= lines[i] && (i + 1 == calls->lines->len || other->line < lines[i + 1]);
        if (!is_lost(other) && !in_order)
            return place->line;
        found = other == place ? lines[i] : found;
    }
    return found;
}

int lost_lines_start(const Text *source, int line)
{
    for (const char *before; (before = text_line(source, line - 1)); line--) {
        size_t end = strcspn(before, "!");
        while (end && g_ascii_isspace(before[end - 1]))
            end--;
        if (!end || before[end - 1] != '&')
            break;
    }
    return line;
}
