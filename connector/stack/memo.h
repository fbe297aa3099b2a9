/* What is remembered about addresses and stacks, by a hash. It takes no lock and has a fixed size,
 * so it may forget: a value must be one that can be worked out again. */
#ifndef DAYU_STACK_MEMO_H
#define DAYU_STACK_MEMO_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t memo_mix(uint64_t key, uint64_t word)
{
    unsigned __int128 product = (unsigned __int128)(key ^ word) * 0x9e3779b97f4a7c15;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t memo_mix_bytes(uint64_t key, const void *bytes, size_t size);

/* 0: not known. */
uint32_t memo_get(uint64_t key);
void memo_put(uint64_t key, uint32_t value);

/* Before lookups that depend on each other, which would miss a cold cache one by one. */
void memo_prefetch(void);

#endif
