#include "stack/memo.h"

#include <stdatomic.h>
#include <string.h>

enum { WAYS = 8 };

/* An entry is the upper half of its key, then its value. A bucket fills from its start. */
static _Alignas(64) _Atomic uint64_t entries[MEMO_BUCKETS][WAYS];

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

uint32_t memo_get(uint64_t key)
{
    for (int way = 0; way < WAYS; way++) {
        uint64_t entry =
            atomic_load_explicit(&entries[key % MEMO_BUCKETS][way], memory_order_acquire);
        if (!entry || entry >> 32 == key >> 32)
            return (uint32_t)entry;
    }
    return 0;
}

void memo_put(uint64_t key, uint32_t value)
{
    static atomic_uint evictions;
    _Atomic uint64_t *bucket = entries[key % MEMO_BUCKETS];
    unsigned way = 0;
    while (way < WAYS && bucket[way])
        way++;
    if (value)
        bucket[way < WAYS ? way : evictions++ % WAYS] = key >> 32 << 32 | value;
}
