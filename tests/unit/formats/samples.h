/* CMocka, a scratch folder as the working one, and what the tests of the formats do to a file. */
#ifndef DAYU_TESTS_SAMPLES_H
#define DAYU_TESTS_SAMPLES_H

#include "formats/formats.h"
#include "region/boxes.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>

static inline int enter_scratch(void **state)
{
    *state = g_dir_make_tmp("dayu-XXXXXX", NULL);
    return !*state || chdir(*state);
}

static inline int leave_scratch(void **state)
{
    g_autofree char *folder = *state;
    g_autoptr(GDir) entries = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));)
        g_unlink(name);
    return chdir("/") || g_rmdir(folder);
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

/* In place, which is far quicker than a new file each time. */
static inline void put_file(const char *path, const void *bytes, size_t size)
{
    int descriptor = open(path, O_WRONLY | O_CREAT, 0600);
    assert_int_equal(write(descriptor, bytes, size), size);
    assert_int_equal(ftruncate(descriptor, (off_t)size), 0);
    close(descriptor);
}

/* Changes a few bytes, often to ones that make a number extreme, and may cut the end off. */
static inline GByteArray *damaged(GRand *random, const GByteArray *sound)
{
    static const uint8_t extremes[] = {0, 1, 0x7f, 0x80, 0xff};
    GByteArray *copy = g_byte_array_append(g_byte_array_new(), sound->data, sound->len);
    for (int left = g_rand_int_range(random, 1, 5); left > 0; left--)
        copy->data[g_rand_int_range(random, 0, (int)copy->len)] =
            g_rand_boolean(random) ? extremes[g_rand_int_range(random, 0, sizeof extremes)]
                                   : (uint8_t)g_rand_int(random);
    if (g_rand_int_range(random, 0, 8) == 0)
        g_byte_array_set_size(copy, (guint)g_rand_int_range(random, 0, (int)copy->len));
    return copy;
}

static inline bool describe_dataset(const StoredDataset *dataset, void *text)
{
    g_string_append_printf(text, "%s%s %s", ((GString *)text)->len ? "; " : "", dataset->name,
                           dataset->type);
    if (dataset->obstacles & OBSTACLE_TRUNCATED)
        g_string_append(text, " cut");
    return true;
}

static inline void describe_block(const StoredDataset *dataset, const Block *block, void *text)
{
    (void)dataset;
    g_string_append_printf(text, " %ld+%ld", (long)block->offset, (long)block->size);
}

/* "/name type offset+size offset+size; ...", or the error's message. */
static inline char *listing_of(const char *path)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    BlockVisitor visitor = {describe_dataset, describe_block, .context = text};
    if (!blocks_visit(path, &visitor, &error))
        g_string_assign(text, error->message);
    return g_string_free(text, FALSE);
}

static inline void assert_listing(const char *path, const char *part)
{
    g_autofree char *listing = listing_of(path);
    if (!strstr(listing, part))
        fail_msg("\"%s\" lacks \"%s\"", listing, part);
}

/* Reads the first corner and the last. Returns whether that worked; if not, there is a message. */
static inline bool corners_can_be_read(Values *values)
{
    for (int last = 0; last < 2; last++) {
        Box corner = values->extent;
        for (int axis = 0; axis < corner.rank; axis++) {
            corner.length[axis] = MIN(corner.length[axis], axis < 2 ? 4 : 1);
            corner.start[axis] = last ? values->extent.length[axis] - corner.length[axis] : 0;
        }
        g_autoptr(GError) error = NULL;
        if (box_size(&corner) && !values_read(values, &corner, &error)) {
            assert_non_null(error);
            return false;
        }
    }
    return true;
}

#endif
