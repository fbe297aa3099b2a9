/* Fingerprints of what the files hold now. Being free of any order of reading, they let each side
 * of a comparison be read once, chunk by chunk. */
#ifndef DAYU_COPIES_DIGEST_H
#define DAYU_COPIES_DIGEST_H

#include "copies/part.h"

/* Keeps a few files open. */
typedef struct Reader Reader;
Reader *reader_new(void);
void reader_free(Reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

/* As far as is known without opening it. */
bool reader_may_read(Reader *reader, Part *part);

typedef struct {
    struct fingerprint print;
    struct variety variety;
} Digest;

/* Adds the values in a box of the part's dataset as if they lay in `as`, which differs from it
 * only by its place and by axes of length 1. Failing sets part->obstacle. */
bool digest_add(Reader *reader, Part *part, const Box *box, const Box *as, Digest *digest);

typedef enum { DEPTH_HEAD, DEPTH_CORNER, DEPTH_SAMPLES, DEPTH_ALL } Depth;

/* The part of a box that a probe looks at. Heads and corners are its first few and first many
 * values, and have few shapes however many the boxes have. */
Box probed_box(const Box *box, const Dataset *dataset, Depth depth);

/* The digest of a probe, which is the same wherever the box lies. */
bool digest_probe(Reader *reader, Part *part, const Box *box, Depth depth, Digest *digest);

/* Whether the samples of so many elements are all of them. */
bool samples_are_all(const Dataset *dataset, int64_t elements);

#endif
