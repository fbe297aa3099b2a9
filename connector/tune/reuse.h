/* Follows which chunks of a dataset are read, to learn how many a cache would have to hold. It
 * models HDF5's cache as a queue: a chunk leaves when `capacity` others have been loaded. */
#ifndef DAYU_TUNE_REUSE_H
#define DAYU_TUNE_REUSE_H

#include <stddef.h>
#include <stdint.h>

#define REUSE_MAX_RANK 32

/* The corners of a selection, in elements. */
struct box {
    uint64_t first[REUSE_MAX_RANK], last[REUSE_MAX_RANK];
    uint64_t elements; /* that are selected */
    int rank;
};

struct reuse {
    uint64_t chunks; /* in the dataset */
    uint64_t loads;
    uint64_t emptied;   /* `loads` when the cache was last emptied */
    uint64_t forgotten; /* and when no cache could have kept its chunks */
    uint64_t capacity;
    struct reuse_entry {
        uint64_t chunk, load;
    } * entries; /* by chunk; in a large dataset, by its hash */
    size_t entry_count;
    int rank;
    struct {
        uint64_t length, count; /* of a chunk, and of chunks */
    } axes[];
};

struct reuse_verdict {
    uint64_t touched;
    uint64_t loaded;
    uint64_t needed; /* the capacity with which none had been loaded again; 0 if none was */
};

/* The bytes that reuse_new allocates; 0 if the dataset has no chunks, or too many to number. */
size_t reuse_size(int rank, const uint64_t *extent, const uint64_t *chunk);

/* To be freed with free. */
struct reuse *reuse_new(int rank, const uint64_t *extent, const uint64_t *chunk);

/* From now on, the chunks go to an empty cache for so many. */
void reuse_restart(struct reuse *reuse, uint64_t capacity);

/* Notes a read. One that lies outside the dataset, or is too sparse to follow, touches nothing. */
struct reuse_verdict reuse_note(struct reuse *reuse, const struct box *box);

#endif
