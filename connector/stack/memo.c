#include "stack/memo.h"

#include "trace/hot.h"

#include <stdatomic.h>
#include <string.h>

enum { WAYS = 8, FIRST_BUCKETS = 64, MORE_BUCKETS = 4096 };

/* An entry is the upper half of its key, then its value. A bucket fills from its start. The first
 * page holds all that a short process needs, which spares it a fault for each of the others. */
static _Alignas(64) _Atomic uint64_t first[FIRST_BUCKETS][WAYS], more[MORE_BUCKETS][WAYS];

uint64_t memo_mix_bytes(uint64_t key, const void *bytes, size_t size)
{
    const char *at = bytes;
    uint64_t word = 0;
    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        key = memo_mix(key, word);
    }
    for (word = size; size; size--)
        word = word << 8 | (unsigned char)*at++;
    return memo_mix(key, word);
}

/* The key's entry, or the free one where it belongs. NULL if its buckets are full of others. */
HOT_CODE static _Atomic uint64_t *find(uint64_t key)
{
    _Atomic uint64_t *buckets[] = {first[key % FIRST_BUCKETS], more[key % MORE_BUCKETS]};
    for (int i = 0; i < 2 * WAYS; i++) {
        _Atomic uint64_t *place = &buckets[i / WAYS][i % WAYS];
        uint64_t entry = atomic_load_explicit(place, memory_order_relaxed);
        if (!entry || entry >> 32 == key >> 32)
            return place;
    }
    return NULL;
}

HOT_CODE void memo_prefetch(void)
{
    for (int i = 0; i < FIRST_BUCKETS; i++)
        __builtin_prefetch(first[i]);
}

HOT_CODE uint32_t memo_get(uint64_t key)
{
    _Atomic uint64_t *place = find(key);
    uint64_t entry = place ? atomic_load_explicit(place, memory_order_acquire) : 0;
    return entry >> 32 == key >> 32 ? (uint32_t)entry : 0;
}

void memo_put(uint64_t key, uint32_t value)
{
    static atomic_uint evictions;
    _Atomic uint64_t *place = find(key);
    if (value)
        *(place ? place : &more[key % MORE_BUCKETS][evictions++ % WAYS]) = key >> 32 << 32 | value;
}
