/* The parts of the small-files rule that look at chunks. */
#ifndef DAYU_RULES_SMALL_FILES_SMALL_FILES_H
#define DAYU_RULES_SMALL_FILES_SMALL_FILES_H

#include "findings/savings.h"
#include "rules/rule.h"

/* The files of one Zarr array's chunks. */
typedef struct {
    Dataset *dataset;
    GPtrArray *last;      /* the files that were not replaced */
    int64_t files, bytes; /* as they were last */
    int64_t writes, replaced_bytes;
    GPtrArray *replaced;
} ChunkFiles;

/* Both take an array of ChunkFiles. */
void small_files_report_chunks(Inquiry *inquiry, const GArray *arrays);
void small_files_report_rewrites(Inquiry *inquiry, const GArray *arrays);

/* The chunks of the shape `chunks` that a box overlaps. */
double small_files_count_chunks(const Box *box, const int64_t *chunks);

/* A finding about `files` files that could be `fewer`. */
Finding *small_files_add(Inquiry *inquiry, int64_t files, int64_t fewer);

/* These claim a share of what opening the file took, and of what the dataset's calls took apart
 * from its filters. */
void small_files_save(Finding *finding, const Facts *facts, const File *file, double share);
void small_files_save_calls(Finding *finding, const Facts *facts, const Dataset *dataset,
                            double share);

/* Adds "proposed_chunks" to a finding's details. */
void small_files_note_chunks(Finding *finding, int rank, const int64_t *chunks);

#endif
