/* stdio reaches the kernel without passing read() or write(), and getc and putc are not even calls.
 * So a stream is settled from time to time: what lies between its position then and now has been
 * read or written. All but stream_register() are for use inside the tracer. */
#ifndef DAYU_POSIX_STREAM_H
#define DAYU_POSIX_STREAM_H

#include "descriptor.h"

/* Ties a stream to its descriptor's number, until fclose. The tie outlasts dup2, as stdout's does.
 */
void stream_register(int number, FILE *file);

/* Starts the account at the stream's position. */
void stream_mark(struct descriptor *descriptor);

/* Records what moved since the mark: within the call that began at `began`, or at any time if that
 * is negative. */
void stream_settle(struct descriptor *descriptor, int64_t began);

/* The same before the descriptor goes. Buffered output counts only if it will be flushed. */
void stream_settle_last(struct descriptor *descriptor, bool will_flush);

void stream_inherit(struct descriptor *descriptor);

#endif
