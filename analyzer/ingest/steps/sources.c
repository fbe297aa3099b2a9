/* Names programs after their source, where the command line gives unlike ones the same name. */
#include "ingest/steps/programs.h"
#include "sites/snakemake.h"

#include <string.h>

char *step_name_of_file(const char *path, bool with_folder)
{
    const char *name = last_component(path), *start = name;
    if (with_folder && name > path)
        for (start--; start > path && start[-1] != '/';)
            start--;
    const char *ending = *name ? strrchr(name + 1, '.') : NULL;
    return ending ? g_strndup(start, (size_t)(ending - start)) : g_strdup(start);
}

/* The frames at which it opened files, as a set. */
static GHashTable *list_openers(const Program *program)
{
    GHashTable *openers = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Share, share, program->shares)
        FOR_EACH (Opening, opening, share->recording->process->openings)
            if (opening->site && opening->site->frame)
                g_hash_table_add(openers, (Frame *)opening->site->frame);
    return openers;
}

static const char *rule_of(const Frame *frame, const char *name G_GNUC_UNUSED)
{
    return snakemake_is_rule(frame->function) ? frame->function : NULL;
}

static const char *notebook_of(const Frame *frame, const char *name G_GNUC_UNUSED)
{
    return frame->cell > 0 ? frame->file : NULL;
}

static const char *script_of(const Frame *frame, const char *name)
{
    g_autofree char *stem = frame->caller ? NULL : step_name_of_file(frame->file, false);
    return g_strcmp0(stem, name) == 0 ? frame->file : NULL;
}

/* What `find` says of the openers and their callers; NULL if it says nothing, or several things. */
static const char *find_only(GHashTable *openers, const char *(*find)(const Frame *, const char *),
                             const char *name)
{
    const char *only = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, openers);
    for (void *opener; g_hash_table_iter_next(&each, &opener, NULL);) {
        for (const Frame *frame = opener; frame; frame = frame->caller) {
            const char *found = find(frame, name);
            if (found && only && found != only)
                return NULL;
            only = found ? found : only;
        }
    }
    return only;
}

/* Scripts of one name. Copies of a script, as in a folder for each run, are one kind. */
typedef struct {
    GHashTable *kinds; /* the first script of the kind, by each script and each of its lines */
    GPtrArray *steps, *kind_of;
    bool differ;
} Namesakes;

static void namesakes_free(void *pointer)
{
    Namesakes *namesakes = pointer;
    g_hash_table_unref(namesakes->kinds);
    g_ptr_array_unref(namesakes->steps);
    g_ptr_array_unref(namesakes->kind_of);
    g_free(namesakes);
}

/* A line of the script is told by its number and text. The modules that it calls may be shared. */
static GPtrArray *list_marks(GHashTable *openers, const char *script)
{
    GPtrArray *marks = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(marks, g_strdup(script));
    GHashTableIter each;
    g_hash_table_iter_init(&each, openers);
    for (void *opener; g_hash_table_iter_next(&each, &opener, NULL);) {
        const Frame *frame = opener;
        while (frame && frame->file != script)
            frame = frame->caller;
        if (frame)
            g_ptr_array_add(marks,
                            g_strdup_printf("%d %s", frame->line, frame->text ? frame->text : ""));
    }
    return marks;
}

static void add_namesake(GHashTable *by_name, Step *step, GHashTable *openers, const char *script)
{
    Namesakes *namesakes = g_hash_table_lookup(by_name, step->name);
    if (!namesakes) {
        namesakes = g_new(Namesakes, 1);
        *namesakes = (Namesakes){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                 g_ptr_array_new(), g_ptr_array_new(), false};
        g_hash_table_insert(by_name, (char *)step->name, namesakes);
    }
    g_autoptr(GPtrArray) marks = list_marks(openers, script);
    const char *kind = NULL;
    FOR_EACH (char, mark, marks)
        kind = kind ? kind : g_hash_table_lookup(namesakes->kinds, mark);
    namesakes->differ |= !kind && namesakes->steps->len;
    kind = kind ? kind : script;
    FOR_EACH (char, mark, marks)
        g_hash_table_insert(namesakes->kinds, g_strdup(mark), (char *)kind);
    g_ptr_array_add(namesakes->steps, step);
    g_ptr_array_add(namesakes->kind_of, (char *)kind);
}

static void name_after_folders(void *name G_GNUC_UNUSED, void *value, void *names)
{
    const Namesakes *namesakes = value;
    FOR_EACH (Step, step, namesakes->differ ? namesakes->steps : NULL) {
        const char *kind = namesakes->kind_of->pdata[step_index];
        g_autofree char *base = step_name_of_file(kind, true);
        step->name = step_names_find(names, base, kind);
    }
}

void programs_name_after_source(StepNames *names, const GPtrArray *programs)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(NULL, NULL, NULL, namesakes_free);
    FOR_EACH (Program, program, programs) {
        Step *step = program->whole;
        if (!g_array_index(program->shares, Share, 0).row->program)
            continue;
        g_autoptr(GHashTable) openers = list_openers(program);
        /* Snakemake starts itself anew for a rule with a `run:` block. */
        const char *rule = step->drives ? NULL : find_only(openers, rule_of, NULL);
        const char *notebook = find_only(openers, notebook_of, NULL);
        const char *script = find_only(openers, script_of, step->name);
        g_autofree char *title = notebook ? step_name_of_file(notebook, false) : NULL;
        if (rule || title)
            step->name = step_names_find(names, rule ? rule : title, "");
        else if (script)
            add_namesake(by_name, step, openers, script);
    }
    g_hash_table_foreach(by_name, name_after_folders, names);
}
