/* Fingerprints of what the files hold now. Being free of any order of reading, they let each side
 * of a comparison be read once, chunk by chunk. */
#ifndef DAYU_INSPECT_DIGEST_H
#define DAYU_INSPECT_DIGEST_H

#include "inspect/part.h"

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

typedef enum { DEPTH_HEAD, DEPTH_SAMPLES, DEPTH_ALL, DEPTH_END } Depth;

/* The first few values of a box. Boxes of many sizes have heads of few. */
Box head_of(const Box *box, const Dataset *dataset);

/* The same for a box's head, samples of it or all of it, wherever the box lies. */
bool digest_probe(Reader *reader, Part *part, const Box *box, Depth depth, Digest *digest);

/* Whether the samples of so many elements are all of them. */
bool samples_are_all(const Dataset *dataset, int64_t elements);

#endif
