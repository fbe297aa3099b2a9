/* Names addresses in a program or library, from files on this machine alone. */
#ifndef DAYU_SITES_SYMBOLS_H
#define DAYU_SITES_SYMBOLS_H

#include "sites/site.h"
#include "trace/rows.h"

#include <glib.h>
#include <sys/stat.h>

static inline int64_t mtime_of(const struct stat *status)
{
    return status->st_mtim.tv_sec * 1000000000LL + status->st_mtim.tv_nsec;
}

/* Whether the file still has the size and time that were recorded. */
static inline bool code_is(const struct trace_code *code, const struct stat *status)
{
    return code->size == status->st_size && code->mtime == mtime_of(status);
}

typedef struct Symbols Symbols;

typedef struct {
    const char *symbol;   /* as the linker knows the function that holds the address; or NULL */
    const char *function; /* as the source names it; or NULL */
    const char *file;     /* NULL: no debug information */
    int line;
    int function_line; /* on which the function begins; 0: unknown */
    Language language;
} Place;

/* NULL if the file is gone, or is no longer the one that ran. */
Symbols *symbols_open(const struct trace_code *module);
void symbols_close(Symbols *symbols);

/* The Places of the call that returns to `address`: the function's, then those of what was inlined
 * into it. Empty if the file is stripped. They last as long as `symbols`. */
const GArray *symbols_at(Symbols *symbols, uint64_t address);

#endif
