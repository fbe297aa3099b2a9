/* The parts of the small-files rule that look at chunks. */
#ifndef DAYU_RULES_SMALL_FILES_SMALL_FILES_H
#define DAYU_RULES_SMALL_FILES_SMALL_FILES_H

#include "rules/rule.h"

/* The files of one Zarr array's chunks. */
typedef struct {
    Dataset *dataset;
    GPtrArray *last;      /* the files that were not replaced */
    int64_t files, bytes; /* as they were last */
    int64_t writes, replaced_bytes;
    Time handling; /* opening and closing them */
    Time replaced_time;
} ChunkFiles;

/* Both take an array of ChunkFiles. */
void small_files_report_chunks(Inquiry *inquiry, const GArray *arrays);
void small_files_report_rewrites(Inquiry *inquiry, const GArray *arrays);

/* The chunks of the shape `chunks` that a box overlaps. */
double small_files_count_chunks(const Box *box, const int64_t *chunks);

/* A finding about `files` files that could be `fewer`, and that took `handling` to open and close.
 */
Finding *small_files_add(Inquiry *inquiry, int64_t files, int64_t fewer, Time handling);

/* Claims the part of a file's handling that `fewer` in place of `files` would save. */
void small_files_save(Finding *finding, const File *file, int64_t files, int64_t fewer);

/* Adds "proposed_chunks" to a finding's details. */
void small_files_note_chunks(Finding *finding, int rank, const int64_t *chunks);

#endif
