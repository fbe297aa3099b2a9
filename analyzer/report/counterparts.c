#include "report/counterparts.h"

#include "model/wording.h"

struct Inventory {
    GHashTable *keys, *stages;
};

char *counterpart_key(const Workflow *workflow, const File *file, const Dataset *dataset, Way way)
{
    const char *name =
        way == BY_RELATIVE_PATH ? say_file(workflow, file) : last_component(file->path);
    g_autofree char *pattern = way == BY_NAME_WITHOUT_NUMBERS ? name_pattern(name) : NULL;
    return g_strdup_printf("%d %s\n%s", way, pattern ? pattern : name,
                           dataset && dataset->name ? dataset->name : "");
}

Inventory *inventory_new(const Workflow *workflow)
{
    Inventory *inventory = g_new(Inventory, 1);
    *inventory = (Inventory){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             g_hash_table_new(g_str_hash, g_str_equal)};
    FOR_EACH (File, file, workflow->files) {
        for (Way way = 0; way < WAYS && !file->whole; way++)
            g_hash_table_add(inventory->keys, counterpart_key(workflow, file, NULL, way));
        FOR_EACH (Dataset, dataset, file->datasets)
            g_hash_table_add(inventory->keys,
                             counterpart_key(workflow, file, dataset, BY_NAME_WITHOUT_NUMBERS));
    }
    FOR_EACH (Stage, stage, workflow->stages)
        g_hash_table_add(inventory->stages, (char *)stage->name);
    return inventory;
}

void inventory_free(Inventory *inventory)
{
    g_hash_table_unref(inventory->keys);
    g_hash_table_unref(inventory->stages);
    g_free(inventory);
}

Way inventory_surest_way(const Inventory *inventory, const Workflow *workflow, const File *file)
{
    for (Way way = 0; way < BY_NAME_WITHOUT_NUMBERS; way++) {
        g_autofree char *key = counterpart_key(workflow, file, NULL, way);
        if (g_hash_table_contains(inventory->keys, key))
            return way;
    }
    return BY_NAME_WITHOUT_NUMBERS;
}

bool inventory_has(const Inventory *inventory, const Workflow *workflow, const File *file,
                   const Dataset *dataset)
{
    g_autofree char *key = counterpart_key(workflow, file, dataset, BY_NAME_WITHOUT_NUMBERS);
    return g_hash_table_contains(inventory->keys, key);
}

bool inventory_has_stage(const Inventory *inventory, const char *name)
{
    return g_hash_table_contains(inventory->stages, name);
}
