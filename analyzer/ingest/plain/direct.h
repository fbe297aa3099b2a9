/* Plain requests on files that hold datasets: of whole files, as by `cp`; at the offsets of blocks;
 * and by a library whose calls were not seen. The parts of direct_charge_datasets(), in order. */
#ifndef DAYU_INGEST_PLAIN_DIRECT_H
#define DAYU_INGEST_PLAIN_DIRECT_H

#include "ingest/plain/plain.h"

/* What the parts tell each other. */
typedef struct {
    Workflow *workflow;
    GHashTable *libraries; /* the openings through which a library moved values unseen */
    GHashTable *headers;   /* Opening -> GString: what the tracer kept of its file's layout */
    GHashTable *found;     /* likewise, of a writer: the one that it found there */
    GHashTable *twins;     /* File -> one that the kernel made equal to it */
    GHashTable *annotated; /* the files that have attributes, or may have */
    GHashTable *located;   /* the datasets that surely have no values outside File.extents */
    GHashTable *unlisted;  /* File -> why it could not tell its own layout */
    GPtrArray *geometries; /* of extents */
} Mapper;

static inline bool is_library(const Mapper *mapper, const Opening *opening)
{
    return g_hash_table_contains(mapper->libraries, opening);
}

/* openers.c */

bool opening_reads_whole(const Opening *opening);

/* Finds the file's libraries, and gives it their format. */
void openers_tell_apart(Mapper *mapper, File *file);

/* layout_sources.c */

void layout_gather_headers(Mapper *mapper);
void layout_find_twins(Mapper *mapper);

/* layout.c */

/* Fills in File.extents, and adds the datasets that only plain requests touched. A file of no known
 * format may turn out to have one. */
void layout_list(Mapper *mapper, File *file);

/* Makes File.extents those of the opening's time, where the tracer kept them. */
void layout_turn_to(Mapper *mapper, const Opening *opening);

/* Of an extent. `start` may be NULL, for zeros. */
const int64_t *layout_keep_geometry(Mapper *mapper, int rank, const int64_t *start,
                                    const int64_t *length, const int64_t *stored);

/* Datasets of a file that a library made have the creator that their place in it tells. */
void layout_find_creators(const Mapper *mapper, File *file);

/* layout_traced.c: the extents of the unlisted files, as far as the trace has them. */
void layout_from_trace(Mapper *mapper);

/* direct_parts.c: charges the requests of `openings`, which are of `file`, by File.extents. */
void direct_charge_parts(Mapper *mapper, File *file, const GPtrArray *openings);

/* metadata.c: for a file whose attributes and links were moved unseen. */
void metadata_follow(const Mapper *mapper, File *file);

/* Likewise for one that was written and read whole as bytes, if none of those datasets is known. */
void metadata_follow_unknown(Workflow *workflow, File *file, const Opening *maker,
                             const GPtrArray *readers);

#endif
