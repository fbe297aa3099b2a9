/* A map from a pointer or number, never 0, to a pointer. All zeros is an empty table. GLib's would
 * abort the traced program when memory runs out. */
#ifndef DAYU_HDF5_TABLE_H
#define DAYU_HDF5_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct table_slot {
    uint64_t key;
    void *value;
};

struct table {
    struct table_slot *slots;
    size_t capacity; /* 0 or a power of two */
    size_t count;
    struct table_slot newest; /* mostly the one that is sought, which then costs no cache miss */
};

void *table_get(const struct table *table, uint64_t key);

/* Returns false when out of memory. The key must not be there yet. */
bool table_put(struct table *table, uint64_t key, void *value);

/* Returns the value that was removed, or NULL. */
void *table_remove(struct table *table, uint64_t key);

/* Empties the table, and gives each value to `release` unless that is NULL. */
void table_clear(struct table *table, void (*release)(void *));

#endif
