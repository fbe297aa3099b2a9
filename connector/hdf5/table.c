#include "table.h"

#include "trace/hot.h"

#include <stdlib.h>

static size_t home(const struct table *table, uint64_t key)
{
    return (size_t)((key * 0x9e3779b97f4a7c15U) >> 32) & (table->capacity - 1);
}

/* The key's slot, or the free one where it belongs. */
static size_t probe(const struct table *table, uint64_t key)
{
    size_t at = home(table, key);
    while (table->slots[at].key && table->slots[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return at;
}

HOT_CODE void *table_get(const struct table *table, uint64_t key)
{
    if (key == table->newest.key)
        return table->newest.value;
    return table->count ? table->slots[probe(table, key)].value : NULL;
}

static bool grow(struct table *table)
{
    struct table grown = {.capacity = table->capacity ? 2 * table->capacity : 8};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key)
            grown.slots[probe(&grown, table->slots[i].key)] = table->slots[i];
    grown.count = table->count;
    free(table->slots);
    *table = grown;
    return true;
}

bool table_put(struct table *table, uint64_t key, void *value)
{
    if (2 * table->count >= table->capacity && !grow(table))
        return false;
    table->newest = table->slots[probe(table, key)] = (struct table_slot){key, value};
    table->count++;
    return true;
}

void *table_remove(struct table *table, uint64_t key)
{
    if (!table->count)
        return NULL;
    size_t mask = table->capacity - 1, hole = probe(table, key);
    if (!table->slots[hole].key)
        return NULL;
    void *value = table->slots[hole].value;
    if (key == table->newest.key)
        table->newest = (struct table_slot){0};

    /* Moves back each later entry that a search would no longer reach across the hole. */
    for (size_t at = (hole + 1) & mask; table->slots[at].key; at = (at + 1) & mask) {
        if (((at - home(table, table->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            table->slots[hole] = table->slots[at];
            hole = at;
        }
    }
    table->slots[hole] = (struct table_slot){0};
    table->count--;
    return value;
}

void table_clear(struct table *table, void (*release)(void *))
{
    for (size_t i = 0; release && i < table->capacity; i++)
        if (table->slots[i].key)
            release(table->slots[i].value);
    free(table->slots);
    *table = (struct table){0};
}
