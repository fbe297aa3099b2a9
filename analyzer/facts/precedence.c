#include "facts/precedence.h"

struct Precedence {
    guint count;
    GPtrArray **before; /* by step: the steps that it must follow directly */
};

typedef struct {
    const char *path;
    Time time;
    Step *step;
    bool changes;
} Touch;

static int compare_touches(const void *a, const void *b)
{
    const Touch *first = a, *second = b;
    int order = strcmp(first->path, second->path);
    return order ? order : COMPARE(first->time, second->time);
}

static void add_touch(GArray *touches, const char *path, Time time, Step *step, bool changes)
{
    Touch touch = {path, time, step, changes};
    if (step && path)
        g_array_append_val(touches, touch);
}

/* Names matter as well as files: a step that makes a new file under an old name ends the old one.
 */
static void add_touches(GArray *touches, const File *file)
{
    const File *whole = file;
    while (whole->whole)
        whole = whole->whole;
    FOR_EACH (Opening, opening, file->openings) {
        bool changes = opening->mode & (TRACE_MODE_WRITE | TRACE_MODE_FRESH);
        add_touch(touches, whole->path, opening->opened, opening->step, changes);
        if (!file->whole && g_strcmp0(opening->path, file->path) != 0)
            add_touch(touches, opening->path, opening->opened, opening->step, changes);
    }
    add_touch(touches, whole->path, file->created, file->creator, true);
    add_touch(touches, whole->path, file->ended, file->ended_by, true);
    FOR_EACH_VALUE (Alteration, alteration, file->alterations) {
        add_touch(touches, whole->path, alteration->time, alteration->step, true);
        add_touch(touches, alteration->path, alteration->time, alteration->step, true);
    }
}

static void add_order(Precedence *precedence, Step *first, const Step *second)
{
    if (first && first != second)
        list_add(&precedence->before[second->index], first);
}

/* Each touch follows the last change, and each change the reads since: the rest is implied. */
static void add_conflicts(Precedence *precedence, const GArray *touches)
{
    g_autoptr(GPtrArray) readers = g_ptr_array_new();
    const char *path = NULL;
    Step *changer = NULL;
    FOR_EACH_VALUE (Touch, touch, touches) {
        if (g_strcmp0(path, touch->path) != 0) {
            path = touch->path;
            changer = NULL;
            g_ptr_array_set_size(readers, 0);
        }
        add_order(precedence, changer, touch->step);
        if (!touch->changes) {
            g_ptr_array_add(readers, touch->step);
            continue;
        }
        FOR_EACH (Step, reader, readers)
            add_order(precedence, reader, touch->step);
        g_ptr_array_set_size(readers, 0);
        changer = touch->step;
    }
}

Precedence *precedence_new(const Lineage *lineage)
{
    const Workflow *workflow = lineage->workflow;
    Precedence *precedence = g_new0(Precedence, 1);
    precedence->count = list_length(workflow->steps);
    precedence->before = g_new0(GPtrArray *, precedence->count);
    FOR_EACH (Dependency, dependency, lineage->dependencies)
        add_order(precedence, dependency->from->step, dependency->to->step);

    g_autoptr(GArray) touches = g_array_new(false, false, sizeof(Touch));
    FOR_EACH (File, file, workflow->files)
        if (!file->in_memory)
            add_touches(touches, file);
    g_array_sort(touches, compare_touches);
    add_conflicts(precedence, touches);
    return precedence;
}

void precedence_free(Precedence *precedence)
{
    for (guint i = 0; i < precedence->count; i++)
        g_clear_pointer(&precedence->before[i], g_ptr_array_unref);
    g_free(precedence->before);
    g_free(precedence);
}

bool precedence_binds(const Precedence *precedence, GHashTable *earlier, Time since,
                      const GPtrArray *later)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    FOR_EACH (Step, step, later)
        g_ptr_array_add(queue, step);
    FOR_EACH (Step, step, queue) {
        FOR_EACH (Step, before, precedence->before[step->index]) {
            if (g_hash_table_contains(earlier, before))
                return true;
            /* What had ended by then cannot have waited for them. */
            if (before->ended >= since && g_hash_table_add(seen, before))
                g_ptr_array_add(queue, before);
        }
    }
    return false;
}
