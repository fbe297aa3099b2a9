#include "reuse.h"

#include <stdbool.h>
#include <stdlib.h>

#define MOST_ENTRIES 65521 /* a prime, so that no stride of chunks falls on few entries */

static uint64_t chunks_along(uint64_t extent, uint64_t chunk)
{
    return extent && chunk ? (extent - 1) / chunk + 1 : 0;
}

static uint64_t count_chunks(int rank, const uint64_t *extent, const uint64_t *chunk)
{
    uint64_t chunks = 1;
    for (int i = 0; i < rank; i++)
        if (__builtin_mul_overflow(chunks, chunks_along(extent[i], chunk[i]), &chunks))
            return 0;
    return chunks;
}

static size_t count_entries(uint64_t chunks)
{
    return chunks < MOST_ENTRIES ? chunks : MOST_ENTRIES;
}

size_t reuse_size(int rank, const uint64_t *extent, const uint64_t *chunk)
{
    size_t entries = count_entries(count_chunks(rank, extent, chunk));
    const struct reuse *reuse = NULL;
    return entries ? sizeof *reuse + rank * sizeof *reuse->axes + entries * sizeof *reuse->entries
                   : 0;
}

struct reuse *reuse_new(int rank, const uint64_t *extent, const uint64_t *chunk)
{
    size_t size = reuse_size(rank, extent, chunk);
    struct reuse *reuse = size ? calloc(1, size) : NULL;
    if (!reuse)
        return NULL;
    reuse->rank = rank;
    reuse->chunks = count_chunks(rank, extent, chunk);
    reuse->entry_count = count_entries(reuse->chunks);
    reuse->entries = (struct reuse_entry *)(reuse->axes + rank);
    for (int i = 0; i < rank; i++) {
        reuse->axes[i].length = chunk[i];
        reuse->axes[i].count = chunks_along(extent[i], chunk[i]);
    }
    return reuse;
}

void reuse_restart(struct reuse *reuse, uint64_t capacity)
{
    reuse->emptied = reuse->loads;
    reuse->capacity = capacity;
}

static void note_chunk(struct reuse *reuse, uint64_t chunk, struct reuse_verdict *verdict)
{
    struct reuse_entry *entry = &reuse->entries[chunk % reuse->entry_count];
    if (entry->load > reuse->forgotten && entry->chunk == chunk) {
        uint64_t distance = reuse->loads - entry->load + 1;
        if (entry->load > reuse->emptied && distance <= reuse->capacity)
            return;
        if (distance > verdict->needed)
            verdict->needed = distance < reuse->chunks ? distance : reuse->chunks;
    }
    *entry = (struct reuse_entry){chunk, ++reuse->loads};
    verdict->loaded++;
}

struct reuse_verdict reuse_note(struct reuse *reuse, const struct box *box)
{
    struct reuse_verdict verdict = {0};
    uint64_t first[REUSE_MAX_RANK], last[REUSE_MAX_RANK], at[REUSE_MAX_RANK], touched = 1;
    if (box->rank != reuse->rank)
        return verdict;
    for (int i = 0; i < reuse->rank; i++) {
        at[i] = first[i] = box->first[i] / reuse->axes[i].length;
        last[i] = box->last[i] / reuse->axes[i].length;
        if (first[i] > last[i] || last[i] >= reuse->axes[i].count)
            return verdict;
        touched *= last[i] - first[i] + 1;
    }
    /* Walking the box must not cost more than the read. */
    if (touched > box->elements && touched > MOST_ENTRIES / 64)
        return verdict;

    verdict.touched = touched;
    while (touched--) {
        uint64_t chunk = 0;
        for (int i = 0; i < reuse->rank; i++)
            chunk = chunk * reuse->axes[i].count + at[i];
        note_chunk(reuse, chunk, &verdict);
        for (int i = reuse->rank - 1; i >= 0 && at[i]++ == last[i]; i--)
            at[i] = first[i];
    }
    return verdict;
}
