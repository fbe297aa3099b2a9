#include "trace/pages.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    FILE_HEADER = 100,
    BRANCH_HEADER = 12,
    BRANCH_TYPE = 5,
    MAX_VARINT = 9,
    MAX_LOCAL = PAGE_BYTES - 35,
    MIN_LOCAL = (PAGE_BYTES - 12) * 32 / 255 - 23,
    LOCK_PAGE = (1 << 30) / PAGE_BYTES + 1 /* set aside by the format */
};

uint8_t *page_put_varint(uint8_t *out, uint64_t number)
{
    int shift = 0;
    while (number >> shift >= 0x80)
        shift += 7;
    for (; shift; shift -= 7)
        *out++ = (uint8_t)(number >> shift | 0x80);
    *out++ = number & 0x7f;
    return out;
}

/* A raw call is no cancellation point, and no preloaded library sees it. */
static void write_at(struct page_file *file, const uint8_t *bytes, size_t size, uint64_t offset)
{
    while (size && !file->error) {
        long done = syscall(SYS_pwrite64, file->descriptor, bytes, size, offset);
        if (done > 0) {
            bytes += done;
            offset += done;
            size -= done;
        } else if (done == 0 || errno != EINTR) {
            file->error = done ? errno : ENOSPC;
        }
    }
}

uint32_t page_file_flush(struct page_file *file)
{
    uint64_t offset = ((uint64_t)file->written + 1) * PAGE_BYTES;
    write_at(file, (const uint8_t *)file->batch, (size_t)file->batched * PAGE_BYTES, offset);
    file->written += file->batched;
    file->batched = 0;
    return 1 + file->written;
}

/* Page 1 is kept for the end. */
static uint32_t last_page(const struct page_file *file)
{
    return 1 + file->written + file->batched;
}

static uint32_t page_after(uint32_t page)
{
    return page + 1 == LOCK_PAGE ? page + 2 : page + 1;
}

/* Returns a zeroed page, which becomes the last. */
static uint8_t *add_page(struct page_file *file)
{
    uint8_t *page;
    do {
        if (file->batched == PAGE_BATCH)
            page_file_flush(file);
        page = memset(file->batch[file->batched++], 0, PAGE_BYTES);
    } while (last_page(file) == LOCK_PAGE);
    return page;
}

static void put_page_header(uint8_t *header, int type, size_t cells, size_t cell_bytes)
{
    header[0] = (uint8_t)type;
    page_put_number(header + 3, cells, 2);
    page_put_number(header + 5, PAGE_BYTES - cell_bytes, 2);
}

static void fill_branch(uint8_t *page, uint8_t *header, const struct page_child *children,
                        int count)
{
    size_t cell_bytes = 0;
    for (int i = 0; i < count - 1; i++) {
        uint8_t cell[PAGE_NUMBER + MAX_VARINT];
        page_put_number(cell, children[i].page, PAGE_NUMBER);
        size_t size = page_put_varint(cell + PAGE_NUMBER, children[i].last_row) - cell;
        cell_bytes += size;
        memcpy(page + PAGE_BYTES - cell_bytes, cell, size);
        page_put_number(header + BRANCH_HEADER + i * PAGE_POINTER, PAGE_BYTES - cell_bytes,
                        PAGE_POINTER);
    }
    put_page_header(header, BRANCH_TYPE, count - 1, cell_bytes);
    page_put_number(header + PAGE_LEAF_HEADER, children[count - 1].page, PAGE_NUMBER);
}

static struct page_child add_branch(struct page_file *file, const struct page_child *children,
                                    int count)
{
    uint8_t *page = add_page(file);
    fill_branch(page, page, children, count);
    return (struct page_child){last_page(file), children[count - 1].last_row};
}

/* A branch needs two children, so two stay behind whenever one is written. */
static void add_child(struct page_file *file, struct page_tree *tree, int level,
                      struct page_child child)
{
    for (; level < TREE_LEVELS; level++) {
        struct page_child *children = tree->children[level];
        children[tree->waiting[level]++] = child;
        if (tree->waiting[level] < TREE_FANOUT + 2)
            return;
        child = add_branch(file, children, TREE_FANOUT);
        memcpy(children, children + TREE_FANOUT, 2 * sizeof *children);
        tree->waiting[level] = 2;
    }
}

static void add_leaf(struct page_file *file, struct page_tree *tree)
{
    uint8_t *page = add_page(file);
    size_t content = PAGE_BYTES - tree->cell_bytes;
    memcpy(page, tree->leaf, PAGE_LEAF_HEADER + tree->cells * PAGE_POINTER);
    memcpy(page + content, tree->leaf + content, tree->cell_bytes);
    page[PAGE_LEAF_HEADER + tree->cells * PAGE_POINTER] = tree->tag;
    put_page_header(page, PAGE_LEAF_TYPE, tree->cells, tree->cell_bytes);
    tree->cells = 0;
    tree->cell_bytes = 0;
    add_child(file, tree, 0, (struct page_child){last_page(file), tree->rows});
}

/* Returns the chain's first page. */
static uint32_t add_overflow(struct page_file *file, const uint8_t *bytes, size_t size)
{
    uint32_t first = page_after(last_page(file));
    while (size) {
        size_t part = size < PAGE_OVERFLOW_BYTES ? size : PAGE_OVERFLOW_BYTES;
        uint8_t *page = add_page(file);
        memcpy(page + PAGE_NUMBER, bytes, part);
        bytes += part;
        size -= part;
        page_put_number(page, size ? page_after(last_page(file)) : 0, PAGE_NUMBER);
    }
    return first;
}

size_t page_local_size(size_t size)
{
    if (size <= MAX_LOCAL)
        return size;
    size_t local = MIN_LOCAL + (size - MIN_LOCAL) % PAGE_OVERFLOW_BYTES;
    return local <= MAX_LOCAL ? local : MIN_LOCAL;
}

static size_t varint_size(uint64_t number)
{
    return (63 - __builtin_clzll(number | 1)) / 7 + 1;
}

void page_tree_append(struct page_file *file, struct page_tree *tree, const uint8_t *record,
                      size_t size)
{
    size_t local = page_local_size(size);
    bool overflows = local < size;
    size_t cell_size =
        varint_size(size) + varint_size(tree->rows + 1) + local + (overflows ? PAGE_NUMBER : 0);
    if (PAGE_LEAF_HEADER + (tree->cells + 1) * PAGE_POINTER + tree->cell_bytes + cell_size +
            sizeof tree->tag >
        PAGE_BYTES)
        add_leaf(file, tree);

    tree->cell_bytes += cell_size;
    size_t offset = PAGE_BYTES - tree->cell_bytes;
    page_put_number(tree->leaf + PAGE_LEAF_HEADER + tree->cells++ * PAGE_POINTER, offset,
                    PAGE_POINTER);
    uint8_t *out = page_put_varint(tree->leaf + offset, size);
    out = page_put_varint(out, ++tree->rows);
    memcpy(out, record, local);
    if (overflows)
        page_put_number(out + local, add_overflow(file, record + local, size - local), PAGE_NUMBER);
}

void page_tree_seal(struct page_file *file, struct page_tree *tree)
{
    if (tree->cells)
        add_leaf(file, tree);
}

uint32_t page_tree_finish(struct page_file *file, struct page_tree *tree)
{
    if (tree->cells || !tree->rows)
        add_leaf(file, tree);
    int level = 0;
    for (; level < TREE_LEVELS - 1 && tree->waiting[level] > 1; level++)
        add_child(file, tree, level + 1,
                  add_branch(file, tree->children[level], tree->waiting[level]));
    return tree->children[level][0].page;
}

int page_file_finish(struct page_file *file, struct page_tree *schema, uint32_t application_id,
                     uint32_t user_version)
{
    add_leaf(file, schema);
    page_file_flush(file);

    uint8_t *page = memset(file->batch[0], 0, PAGE_BYTES);
    memcpy(page, "SQLite format 3", 16);
    page_put_number(page + 16, PAGE_BYTES, 2);
    page_put_number(page + 18, 0x0101, 2);   /* no write-ahead log */
    page_put_number(page + 21, 0x402020, 3); /* the fixed payload fractions */
    page_put_number(page + 24, 1, 4);        /* change counter */
    page_put_number(page + 28, last_page(file), 4);
    page_put_number(page + 40, 1, 4); /* schema cookie */
    page_put_number(page + 44, 4, 4); /* schema format */
    page_put_number(page + 56, 1, 4); /* UTF-8 */
    page_put_number(page + 60, user_version, 4);
    page_put_number(page + 68, application_id, 4);
    page_put_number(page + 92, 1, 4); /* the change for which the page count holds */
    fill_branch(page, page + FILE_HEADER, schema->children[0], schema->waiting[0]);
    write_at(file, page, PAGE_BYTES, 0);
    return file->error;
}
