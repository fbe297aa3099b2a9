#include "ingest/names.h"

#include <string.h>

static int compare_names(const void *first, const void *second, void *unused G_GNUC_UNUSED)
{
    const Name *a = first, *b = second;
    return a->scope != b->scope ? COMPARE(a->scope, b->scope) : strcmp(a->path, b->path);
}

Names *names_new(void)
{
    return g_tree_new_full(compare_names, NULL, g_free, NULL);
}

void *names_get(Names *names, guint scope, const char *path)
{
    const Name *name = g_tree_lookup(names, &(Name){scope, path, NULL});
    return name ? name->holder : NULL;
}

void names_set(Names *names, guint scope, const char *path, void *holder)
{
    Name name = {scope, path, holder};
    if (holder) {
        Name *kept = g_memdup2(&name, sizeof name);
        g_tree_replace(names, kept, kept);
    } else {
        g_tree_remove(names, &name);
    }
}

GArray *names_take_subtree(Names *names, guint scope, const char *path)
{
    GArray *taken = g_array_new(FALSE, FALSE, sizeof(Name));
    const Name *top = g_tree_lookup(names, &(Name){scope, path, NULL});
    if (top)
        g_array_append_vals(taken, top, 1);

    g_autofree char *prefix = g_strconcat(path, "/", NULL);
    for (GTreeNode *node = g_tree_lower_bound(names, &(Name){scope, prefix, NULL}); node;
         node = g_tree_node_next(node)) {
        const Name *name = g_tree_node_key(node);
        if (name->scope != scope || !g_str_has_prefix(name->path, prefix))
            break;
        g_array_append_vals(taken, name, 1);
    }
    FOR_EACH_VALUE (Name, name, taken)
        g_tree_remove(names, name);
    return taken;
}

char *name_after_move(const Name *name, const char *from, const char *to)
{
    return g_strconcat(to, name->path + strlen(from), NULL);
}
