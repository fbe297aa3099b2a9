#include "ingest/steps/calls.h"

#include <string.h>

struct Calls {
    Call root;
    GPtrArray *all;       /* parents first */
    GHashTable *known;    /* the same, as a set */
    GHashTable *wrappers; /* functions that go on into different jobs */
};

static guint call_hash(const void *key)
{
    const Call *call = key;
    return g_direct_hash(call->from) * 31 + g_direct_hash(call->inside->function) +
           g_direct_hash(call->inside->file) + (guint)call->inside->cell;
}

static gboolean call_equal(const void *first, const void *second)
{
    const Call *a = first, *b = second;
    return a->from == b->from && a->inside->function == b->inside->function &&
           a->inside->file == b->inside->file && a->inside->cell == b->inside->cell;
}

Calls *calls_new(void)
{
    Calls *calls = g_new0(Calls, 1);
    calls->all = g_ptr_array_new_with_free_func(g_free);
    calls->known = g_hash_table_new(call_hash, call_equal);
    calls->wrappers = g_hash_table_new(NULL, NULL);
    return calls;
}

void calls_free(Calls *calls)
{
    g_hash_table_unref(calls->wrappers);
    g_hash_table_unref(calls->known);
    g_ptr_array_unref(calls->all);
    g_free(calls);
}

Call *calls_find(Calls *calls, const Frame *frame)
{
    if (!frame)
        return &calls->root;
    Call wanted = {.from = frame->caller, .inside = frame, .depth = frame->depth + 1};
    Call *call = g_hash_table_lookup(calls->known, &wanted);
    if (!call) {
        wanted.parent = calls_find(calls, frame->caller);
        call = g_memdup2(&wanted, sizeof wanted);
        g_ptr_array_add(calls->all, call);
        g_hash_table_add(calls->known, call);
    }
    return call;
}

Call *calls_common(Call *a, Call *b)
{
    while (a && a != b) {
        if (a->depth >= b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return b;
}

/* The program's own top level, and functions whose names say nothing of a job. */
static bool is_nameless(const Call *call)
{
    static const char *const names[] = {"main",  "MAIN__", "wrapper",   "wrapped",  "inner",
                                        "_main", "cli",    "decorated", "__call__", NULL};
    const char *function = call->inside ? call->inside->function : NULL;
    return !function || *function == '<' || g_strv_contains(names, function);
}

static bool begins_with_verb(const Call *call, const char *const *verbs)
{
    if (is_nameless(call))
        return false;
    const char *name = call->inside->function + strspn(call->inside->function, "_");
    for (const char *const *verb = verbs; *verb; verb++)
        if (g_str_has_prefix(name, *verb) && !g_ascii_islower(name[strlen(*verb)]))
            return true;
    return false;
}

/* Such a function hands values to its caller or takes them from there: the job is the caller's. */
static bool only_loads_or_saves(const Call *call)
{
    static const char *const verbs[] = {"load",  "read",  "open", "get", "fetch", "save",
                                        "write", "store", "dump", "put", "to",    NULL};
    return begins_with_verb(call, verbs);
}

/* What such a function leaves is a means to its caller's job, such as a table or a grid. */
static bool only_sets_up(const Call *call)
{
    static const char *const verbs[] = {"precompute", "setup",  "set_up", "init", "initialize",
                                        "initialise", "ensure", "cache",  NULL};
    return begins_with_verb(call, verbs);
}

/* The call within `outer` that leads to `inner`; NULL if they are the same. */
static const Call *child_toward(const Call *outer, const Call *inner)
{
    while (inner && inner->parent != outer)
        inner = inner->parent;
    return inner;
}

void calls_note_flow(Call *writer, Call *reader)
{
    Call *common = calls_common(writer, reader);
    const Call *from = child_toward(common, writer), *to = child_toward(common, reader);
    common->passes_data = true;
    common->passes_between_jobs |=
        from && to && !only_loads_or_saves(from) && !only_loads_or_saves(to) && !only_sets_up(from);
}

/* Within a job, a temporary file is the job's own affair, unless it links two jobs of its own. */
static bool is_where_jobs_part(const Call *call)
{
    bool within_job = false;
    for (const Call *outer = call->parent; outer; outer = outer->parent)
        within_job |= outer->passes_data;
    bool is_top_level = call->depth <= 2 && is_nameless(call);
    return call->passes_between_jobs || (call->passes_data && (is_top_level || !within_job));
}

static void find_wrappers(Calls *calls)
{
    g_autoptr(GHashTable) only_child = g_hash_table_new(NULL, NULL);
    FOR_EACH (Call, call, calls->all)
        g_hash_table_insert(only_child, call->parent,
                            g_hash_table_contains(only_child, call->parent) ? NULL : call);
    g_autoptr(GHashTable) sequels = g_hash_table_new(NULL, NULL);
    FOR_EACH (Call, call, calls->all) {
        const Call *child = g_hash_table_lookup(only_child, call);
        if (!child || is_nameless(call) || is_nameless(child) || only_loads_or_saves(child))
            continue;
        const char *sequel = g_hash_table_lookup(sequels, call->inside->function);
        if (sequel && sequel != child->inside->function)
            g_hash_table_add(calls->wrappers, (char *)call->inside->function);
        g_hash_table_insert(sequels, (char *)call->inside->function,
                            (char *)child->inside->function);
    }
}

void calls_split(Calls *calls)
{
    calls->root.is_split = true;
    FOR_EACH (Call, call, calls->all)
        if (is_where_jobs_part(call))
            for (Call *outer = call; !outer->is_split; outer = outer->parent)
                outer->is_split = true;
    find_wrappers(calls);
}

/* The outermost call around `call` that is not split, or NULL. */
static const Call *below_split(const Call *call)
{
    while (call->parent && !call->parent->is_split)
        call = call->parent;
    return call->is_split ? NULL : call;
}

const Call *call_job(const Call *call)
{
    const Call *job = below_split(call);
    return job && !only_loads_or_saves(job) ? job : NULL;
}

const Frame *calls_name(const Calls *calls, const Call *call)
{
    const Call *top = below_split(call);
    for (const Call *at = top; at; at = child_toward(at, call))
        if (!is_nameless(at) && !g_hash_table_contains(calls->wrappers, at->inside->function))
            return at->inside;
    return top && (!is_nameless(top) || top->inside->cell) ? top->inside : NULL;
}

const Frame *calls_flat_line(Calls *calls, const Frame *frame)
{
    const Call *below = below_split(calls_find(calls, frame));
    return below ? below->from : frame;
}
