/* Turns the requests of the plain-file tracer into operations on datasets: a plain file's bytes,
 * the arrays of a Zarr store, and the HDF5 datasets at the offsets that were read or written. */
#ifndef DAYU_INGEST_PLAIN_PLAIN_H
#define DAYU_INGEST_PLAIN_PLAIN_H

#include "ingest/passes.h"
#include "model/extent.h"

/* The parts of ingest_follow_plain_files(), in order. Each leaves alone what an earlier one took.
 */
void zarr_gather_stores(Workflow *workflow);
void direct_charge_datasets(Workflow *workflow);
void bytes_make_datasets(Workflow *workflow);

/* What they share. */

/* The operation for a whole run, without a selection. */
Operation plain_operation(const Request *request);

/* One call for all of an opening's requests of `action`. Returns their step, or NULL if there are
 * none. If several steps made them, that is the first, and the operation is inexact. */
Step *plain_sum_requests(const Opening *opening, enum trace_action action, Operation *sum);

/* Whether one step moved every byte of a file of `size` through the opening. */
bool plain_moved_all(const Opening *opening, enum trace_action action, int64_t size);

/* Hands out an opening's requests in order. They are stored backwards, so that the array can shrink
 * while the operations made of them grow. */
typedef struct {
    Request *requests;
    guint left;
} RequestQueue;

/* Leaves the opening without requests. Ask for the next until that is NULL, which frees them. */
RequestQueue plain_take_requests(Opening *opening);
const Request *plain_next_request(RequestQueue *queue);

/* The opening of the file of which the kernel made this one's a whole copy, or NULL. */
const Opening *plain_copy_source(const Opening *opening);

/* Makes a write the certain copy of `source`. */
void plain_mark_copy(Workflow *workflow, Operation *write, Dataset *source);

/* Adds an operation, and counts `bytes` of requests for it in the access's traffic. */
Access *plain_add(Workflow *workflow, Step *step, Dataset *dataset, const Operation *operation,
                  int64_t bytes);

/* Counts an opening of a file as one of the dataset. */
void plain_note_opening(Access *access, const Opening *opening);

/* Appends a box that is not empty to a selection. */
void plain_select_box(GString *selection, int rank, const int64_t *start, const int64_t *length);

#endif
