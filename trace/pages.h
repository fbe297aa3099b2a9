/* Lays out a new SQLite database, page by page, as https://sqlite.org/fileformat2.html specifies.
 *
 * A trace is written once, in order, and has no index, so each table is a b-tree that fills from
 * the left. Doing that here keeps the SQLite library, its loading time and its cost for each row
 * out of traced processes. Nothing here allocates or locks. */
#ifndef DAYU_TRACE_PAGES_H
#define DAYU_TRACE_PAGES_H

#include <stddef.h>
#include <stdint.h>

#define PAGE_BYTES 2048 /* small, as each table of each process takes at least one page */
#define PAGE_BATCH 64
#define TREE_FANOUT 128
#define TREE_LEVELS 5 /* enough for the 2^32 pages that a database may have */

enum {
    PAGE_LEAF_TYPE = 13,
    PAGE_LEAF_HEADER = 8,
    PAGE_POINTER = 2,
    PAGE_NUMBER = 4,
    PAGE_OVERFLOW_BYTES = PAGE_BYTES - PAGE_NUMBER
};

/* SQLite's codes for what a record holds in a column. */
enum { SERIAL_NULL = 0, SERIAL_ZERO = 8, SERIAL_BLOB = 12, SERIAL_TEXT = 13 };

/* Starts zeroed, but for the descriptor. */
struct page_file {
    int descriptor;
    int error; /* the first errno met; nothing is written after it */
    uint32_t written;
    uint32_t batched;
    uint8_t batch[PAGE_BATCH][PAGE_BYTES];
};

struct page_child {
    uint32_t page;
    uint64_t last_row;
};

/* Starts zeroed. Holds the tree's right edge: all that is not yet written. Aligned, a small tree
 * touches one page of memory. */
struct page_tree {
    /* Stands in each leaf's free space, after the cell pointers, for leaves.h. */
    _Alignas(4096) uint8_t tag;
    uint64_t rows;
    size_t cells;
    size_t cell_bytes;
    uint8_t leaf[PAGE_BYTES];
    int waiting[TREE_LEVELS];
    struct page_child children[TREE_LEVELS][TREE_FANOUT + 2];
};

/* Writes one of SQLite's variable-length integers, below 2^56. Returns its end. */
uint8_t *page_put_varint(uint8_t *out, uint64_t number);

/* Writes the low `bytes` bytes of a number, the highest first. Returns their end. */
static inline uint8_t *page_put_number(uint8_t *out, uint64_t number, int bytes)
{
    while (bytes--)
        *out++ = (uint8_t)(number >> 8 * bytes);
    return out;
}

void page_tree_append(struct page_file *file, struct page_tree *tree, const uint8_t *record,
                      size_t size);

/* How much of a record the format keeps in its leaf. */
size_t page_local_size(size_t size);

/* Ends the last leaf, if it has rows. After page_file_flush, all rows are then in the file. */
void page_tree_seal(struct page_file *file, struct page_tree *tree);

/* Returns the number of pages so far, with the first, which waits for the end. */
uint32_t page_file_flush(struct page_file *file);

/* Returns the root page. */
uint32_t page_tree_finish(struct page_file *file, struct page_tree *tree);

/* Writes the first page from `schema`, a tree of more than one leaf. Returns 0 or an errno. */
int page_file_finish(struct page_file *file, struct page_tree *schema, uint32_t application_id,
                     uint32_t user_version);

#endif
