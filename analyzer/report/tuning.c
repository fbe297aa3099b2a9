#include "report/tuning.h"

typedef enum { CACHE, CONVERSION, NO_ROOM, OPENING, KINDS } Kind;

/* One kind of cure, over all steps. */
typedef struct {
    GPtrArray *names;
    GHashTable *said;
    json_t *objects;
    int64_t amount; /* of openings; else the bytes of the largest cache */
} Cured;

static void add(Cured *cured, const Workflow *workflow, const File *file, const Dataset *dataset)
{
    const char *name = dataset ? say_dataset(workflow, dataset) : say_file(workflow, file);
    /* A file that was replaced has the name of the one before it. */
    if (g_hash_table_add(cured->said, (char *)name))
        list_add(&cured->names, (char *)name);
    json_array_append_new(cured->objects, subject_json(file, dataset));
}

static void gather(const Workflow *workflow, Cured *cured)
{
    FOR_EACH (Dataset, dataset, workflow->datasets) {
        int64_t of[OPENING] = {0};
        FOR_EACH (Access, access, dataset->accesses) {
            of[CACHE] = MAX(of[CACHE], access->tuned_cache);
            of[CONVERSION] |= access->tuned_conversion;
            of[NO_ROOM] = MAX(of[NO_ROOM], access->refused_cache);
        }
        for (Kind kind = 0; kind < OPENING; kind++) {
            cured[kind].amount = MAX(cured[kind].amount, of[kind]);
            if (of[kind] > 0)
                add(&cured[kind], workflow, dataset->file, dataset);
        }
    }
    FOR_EACH (File, file, workflow->files) {
        int64_t before = cured[OPENING].amount;
        FOR_EACH (Opening, opening, file->openings)
            cured[OPENING].amount += opening->revived;
        if (cured[OPENING].amount > before)
            add(&cured[OPENING], workflow, file, NULL);
    }
}

static char *say_cures(const Workflow *workflow, const Cured *cured, int64_t memory)
{
    GString *text = g_string_new(NULL);
    const char *names[KINDS];
    for (Kind kind = 0; kind < KINDS; kind++)
        names[kind] = cured[kind].names ? say_list(workflow, cured[kind].names) : NULL;
    if (names[CACHE])
        g_string_append_printf(text, " It gave %s a chunk cache of %s%s.", names[CACHE],
                               cured[CACHE].names->len > 1 ? "up to " : "",
                               say_bytes(cured[CACHE].amount).text);
    if (names[OPENING])
        g_string_append_printf(text, " It spared the work of %s of %s.",
                               say_count(cured[OPENING].amount, "opening").text, names[OPENING]);
    if (names[CONVERSION])
        g_string_append_printf(text, " It converted the values of %s directly.", names[CONVERSION]);
    if (names[NO_ROOM])
        g_string_append_printf(
            text, " It had no room in %s for a cache of %s for %s: raise --tune-memory.",
            say_bytes(memory).text, say_bytes(cured[NO_ROOM].amount).text, names[NO_ROOM]);
    g_string_prepend(text, text->len ? "This run had --tune."
                                     : "This run had --tune, which found nothing to cure.");
    return g_string_free(text, FALSE);
}

json_t *tuning_json(const Workflow *workflow)
{
    int64_t memory = 0;
    FOR_EACH (Process, process, workflow->processes)
        memory = MAX(memory, process->tune_memory);
    if (!memory)
        return json_null();
    Cured cured[KINDS];
    for (Kind kind = 0; kind < KINDS; kind++)
        cured[kind] =
            (Cured){.objects = json_array(), .said = g_hash_table_new(g_str_hash, g_str_equal)};
    gather(workflow, cured);
    g_autofree char *message = say_cures(workflow, cured, memory);
    for (Kind kind = 0; kind < KINDS; kind++) {
        g_clear_pointer(&cured[kind].names, g_ptr_array_unref);
        g_hash_table_unref(cured[kind].said);
    }
    return json_pack("{so sI so so sI so so}", "message", text_json(message), "memory",
                     (json_int_t)memory, "cached", cured[CACHE].objects, "reopened",
                     cured[OPENING].objects, "openings_spared", (json_int_t)cured[OPENING].amount,
                     "converted", cured[CONVERSION].objects, "no_room", cured[NO_ROOM].objects);
}

void tuning_put_text(const Workflow *workflow, Terminal *terminal, int indent)
{
    json_t *tuning = tuning_json(workflow);
    const char *message = json_string_value(json_object_get(tuning, "message"));
    if (message)
        terminal_put_line(terminal, indent, STYLE_DIM, "Tuned", message);
    json_decref(tuning);
}
