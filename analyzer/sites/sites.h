/* Turns the stacks that processes recorded into sites. */
#ifndef DAYU_SITES_SITES_H
#define DAYU_SITES_SITES_H

#include "sites/site.h"
#include "trace/rows.h"

#include <glib.h>

/* Owns all sites, with their frames and strings. */
typedef struct Sites Sites;

Sites *sites_new(void);
void sites_free(Sites *sites);

/* Show it every process's rows before any are named. */
void sites_preview(Sites *sites, const GArray *codes, const GArray *frames);

/* Takes one process's rows, each at its id - 1, and lists the Site (or NULL) of the stack that
 * ends in each frame. */
GPtrArray *sites_name(Sites *sites, const struct trace_process *process, const GArray *codes,
                      const GArray *frames);

static inline unsigned site_index(const Site *site)
{
    return site ? site->index : 0;
}

/* By Site.index; NULL for 0. */
const Site *sites_at(const Sites *sites, unsigned index);

#endif
