/* Knows a file's format by the bytes that the program itself moves, which costs no call. For use
 * inside the tracer. */
#ifndef DAYU_POSIX_SIGNATURE_H
#define DAYU_POSIX_SIGNATURE_H

#include "descriptor.h"

/* `bytes` are those of `request`, which the code at `caller` made. */
void signature_look(struct descriptor *descriptor, const struct trace_request *request,
                    const void *bytes, const void *caller);

#endif
