/* Requests for bytes that no known extent holds. */
#ifndef DAYU_INGEST_PLAIN_STRAYS_H
#define DAYU_INGEST_PLAIN_STRAYS_H

#include "ingest/plain/direct.h"

typedef struct Strays Strays;

Strays *strays_new(const Mapper *mapper, File *file);
void strays_add(Strays *strays, const Request *run, int64_t bytes);

/* Charges them to the datasets that they may be of, and frees `strays`. */
void strays_finish(Strays *strays);

#endif
