/* The region algebra and the owner map, against a bitmap. */
#include "model/coverage.h"
#include "region/index.h"
#include "region/owner_map.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define CELLS 4096

typedef struct {
    guint8 at[CELLS];
} Bitmap;

static GRand *dice;
static int64_t shape[3];
static Dataset dataset = {.shape = shape};

static int roll(int64_t low, int64_t high)
{
    return g_rand_int_range(dice, low, high + 1);
}

static void choose_shape(int round)
{
    static const int sides[] = {240, 36, 12};
    dataset.rank = round % 3 + 1;
    for (int axis = 0; axis < dataset.rank; axis++)
        shape[axis] = sides[dataset.rank - 1];
}

static void mark(Bitmap *bitmap, const struct trace_slab *slab, int axis, int64_t cell)
{
    if (axis == slab->rank) {
        bitmap->at[cell] = MIN(bitmap->at[cell] + 1, 2);
        return;
    }
    const struct trace_span *span = &slab->spans[axis];
    assert_true(span->start >= 0 && trace_span_stop(span) <= shape[axis]);
    for (int64_t i = 0; i < span->count; i++)
        for (int64_t j = 0; j < span->block; j++)
            mark(bitmap, slab, axis + 1, cell * shape[axis] + span->start + i * span->stride + j);
}

static bool mark_slab(const struct trace_slab *slab, void *bitmap)
{
    mark(bitmap, slab, 0, 0);
    return true;
}

static bool mark_box(const Box *box, void *bitmap)
{
    struct trace_slab slab = {.rank = box->rank};
    for (int axis = 0; axis < box->rank; axis++)
        slab.spans[axis] = (struct trace_span){box->start[axis], 1, 1, box->length[axis]};
    return mark_slab(&slab, bitmap);
}

static struct trace_span random_span(int64_t length)
{
    struct trace_span span = {.start = roll(0, roll(0, length - 1)), .count = 1};
    int64_t room = length - span.start;
    span.block = span.stride = roll(1, roll(0, 1) ? room : MIN(room, 3));
    if (roll(0, 1)) {
        span.stride += roll(1, 4);
        span.count = roll(1, (room - span.block) / span.stride + 1);
    }
    return span;
}

/* Adds a random run of calls to both. */
static void add_random_operation(RegionBuilder *builder, Bitmap *bitmap)
{
    char text[TRACE_MAX_SLAB_TEXT];
    struct trace_slab slab = {.rank = dataset.rank};
    for (int axis = 0; axis < slab.rank; axis++)
        slab.spans[axis] = random_span(shape[axis]);
    trace_slab_format(text, &slab);

    Operation operation = {
        .selection = text, .axis = roll(0, slab.rank - 1), .advance = roll(-9, 9)};
    struct trace_span *moving = &slab.spans[operation.axis];
    for (int calls = roll(0, 1) ? 1 : roll(2, 9); operation.calls < calls; operation.calls++) {
        if (moving->start < 0 || trace_span_stop(moving) > shape[operation.axis])
            break;
        mark(bitmap, &slab, 0, 0);
        moving->start += operation.advance;
    }
    region_builder_add_operation(builder, &operation, &dataset);
}

static Region *random_region(Bitmap *bitmap)
{
    RegionBuilder *builder = region_builder_new();
    *bitmap = (Bitmap){0};
    for (int left = roll(1, roll(1, 8)); left > 0; left--)
        add_random_operation(builder, bitmap);
    for (int cell = 0; cell < CELLS; cell++)
        bitmap->at[cell] = bitmap->at[cell] != 0;
    return region_builder_finish(builder);
}

static void assert_bounds(const Region *region, const Bitmap *expected)
{
    int64_t low[3] = {CELLS, CELLS, CELLS}, high[3] = {0}, count = 0, volume = 1;
    for (int cell = 0; cell < CELLS; cell++) {
        count += expected->at[cell];
        for (int axis = dataset.rank - 1, rest = cell; expected->at[cell] && axis >= 0; axis--) {
            low[axis] = MIN(low[axis], rest % shape[axis]);
            high[axis] = MAX(high[axis], rest % shape[axis] + 1);
            rest /= shape[axis];
        }
    }
    assert_int_equal(region_elements(region), count);
    assert_int_equal(region != NULL, count > 0);
    Box box;
    bool filled = region_bounds(region, &box);
    for (int axis = 0; axis < box.rank; axis++) {
        assert_int_equal(box.start[axis], low[axis]);
        assert_int_equal(box.length[axis], high[axis] - low[axis]);
        volume *= box.length[axis];
    }
    assert_int_equal(filled, volume == count);
}

static void assert_region(const Region *region, const Bitmap *expected)
{
    Bitmap boxes = {0}, slabs = {0};
    region_foreach_box(region, mark_box, &boxes);
    region_foreach_slab(region, mark_slab, &slabs);
    assert_int_equal(memcmp(&boxes, expected, CELLS), 0);
    assert_int_equal(memcmp(&slabs, expected, CELLS), 0);
    assert_true(region_is_exact(region));
    assert_bounds(region, expected);
}

static bool are_disjoint(Region *a, Region *b)
{
    return regions_are_disjoint(&(GPtrArray){(void *[]){a, NULL, b}, 3});
}

static void algebra_agrees_with_a_bitmap(void **state)
{
    (void)state;
    for (int round = 0; round < 3000; round++) {
        choose_shape(round);
        Bitmap x, y, either, both, only;
        g_autoptr(Region) a = random_region(&x);
        g_autoptr(Region) b = random_region(&y);
        for (int cell = 0; cell < CELLS; cell++) {
            either.at[cell] = x.at[cell] || y.at[cell];
            both.at[cell] = x.at[cell] && y.at[cell];
            only.at[cell] = x.at[cell] && !y.at[cell];
        }
        g_autoptr(Region) united = region_union(a, b);
        g_autoptr(Region) common = region_intersection(a, b);
        g_autoptr(Region) rest = region_difference(a, b);
        assert_region(a, &x);
        assert_region(united, &either);
        assert_region(common, &both);
        assert_region(rest, &only);
        assert_int_equal(region_intersects(a, b), common != NULL);
        assert_int_equal(are_disjoint(a, b), common == NULL);
    }
}

static void assert_owners(OwnerMap *map, const Bitmap *owners)
{
    Bitmap wanted, found = {0};
    g_autoptr(Region) region = random_region(&wanted);
    g_autoptr(GArray) shares = owner_map_find(map, region);
    FOR_EACH_VALUE (Share, share, shares) {
        Bitmap cells = {0};
        region_foreach_box(share->region, mark_box, &cells);
        assert_non_null(share->region);
        for (int cell = 0; cell < CELLS; cell++) {
            if (cells.at[cell])
                assert_int_equal(owners->at[cell], GPOINTER_TO_INT(share->owner));
            found.at[cell] += cells.at[cell];
        }
    }
    assert_int_equal(memcmp(&found, &wanted, CELLS), 0);
}

static void owner_map_agrees_with_a_bitmap(void **state)
{
    (void)state;
    for (int round = 0; round < 120; round++) {
        choose_shape(round);
        g_autoptr(OwnerMap) map = owner_map_new();
        Bitmap owners = {0}, taken;
        for (int step = 0; step < 25; step++) {
            int owner = roll(1, 5);
            g_autoptr(Region) region = random_region(&taken);
            owner_map_assign(map, region, GINT_TO_POINTER(owner));
            for (int cell = 0; cell < CELLS; cell++)
                owners.at[cell] = taken.at[cell] ? owner : owners.at[cell];
            assert_owners(map, &owners);
        }
    }
}

static Region *cell_at(int64_t place)
{
    return region_of_box(&(Box){1, {place}, {1}});
}

/* Squares lie so unevenly that a search cannot guess their places. */
static Region *squares(int64_t count, int64_t shift)
{
    RegionBuilder *builder = region_builder_new();
    for (int64_t root = 2; root < count + 2; root++) {
        g_autoptr(Region) cell = cell_at(root * root + shift);
        region_builder_add(builder, cell);
    }
    return region_builder_finish(builder);
}

static void long_regions_are_searched_and_sliced_exactly(void **state)
{
    (void)state;
    enum { COUNT = 300000 };
    g_autoptr(Region) some = squares(COUNT, 0);
    g_autoptr(Region) others = squares(COUNT, 1);
    assert_true(are_disjoint(some, others));
    for (int round = 0; round < 3000; round++) {
        int64_t root = roll(2, round % 2 ? COUNT + 1 : 100), shift = roll(-1, 1);
        g_autoptr(Region) cell = cell_at(root * root + shift);
        assert_int_equal(region_intersects(some, cell), shift == 0);
    }
    for (int64_t root = 2; root < COUNT + 2; root += (COUNT - 1) / 3) {
        g_autoptr(Region) cell = cell_at(root * root);
        g_autoptr(Region) more = region_union(others, cell);
        assert_false(are_disjoint(some, more));
    }
}

static bool note_place(guint place, void *found)
{
    return g_array_append_val((GArray *)found, place);
}

static void the_index_finds_what_meets_and_is_switched_on(void **state)
{
    (void)state;
    enum { COUNT = 600 };
    Bitmap unused;
    choose_shape(2);
    GPtrArray *regions = g_ptr_array_new_with_free_func((GDestroyNotify)region_unref);
    while (regions->len < COUNT)
        g_ptr_array_add(regions, random_region(&unused));
    g_autoptr(RegionIndex) index = region_index_new(regions);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    bool on[COUNT] = {0};
    for (int round = 0; round < 200; round++) {
        for (int change = 0; change < 10; change++) {
            int place = roll(0, COUNT - 1);
            on[place] = roll(0, 3);
            region_index_switch(index, place, on[place]);
        }
        g_autoptr(Region) wanted = random_region(&unused);
        region_index_visit(index, wanted, note_place, g_array_set_size(found, 0));
        int times[COUNT] = {0};
        FOR_EACH_VALUE (guint, place, found)
            times[*place]++;
        FOR_EACH (Region, region, regions)
            assert_int_in_range(times[region_index],
                                on[region_index] && region_intersects(region, wanted),
                                on[region_index]);
    }
}

static void the_index_tells_interleaved_regions_apart(void **state)
{
    (void)state;
    enum { COUNT = 5000 };
    GPtrArray *regions = g_ptr_array_new_with_free_func((GDestroyNotify)region_unref);
    for (int64_t start = 0; start < COUNT; start++)
        g_ptr_array_add(regions, region_of_slab(&(struct trace_slab){1, {{start, 9, COUNT, 1}}}));
    g_autoptr(RegionIndex) index = region_index_new(regions);
    for (guint place = 0; place < COUNT; place++)
        region_index_switch(index, place, true);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(Region) cell = cell_at(4 * COUNT + 1234);
    region_index_visit(index, cell, note_place, found);
    assert_int_in_range(found->len, 1, 16);
}

static void assert_described(const Region *region, const char *expected)
{
    g_autofree char *text = region_describe(region);
    assert_string_equal(text, expected);
}

static void long_strides_stay_exact(void **state)
{
    (void)state;
    dataset.rank = 1;
    g_autoptr(Region) even = region_of_selection("0:5999999999999:2", &dataset);
    g_autoptr(Region) odd = region_of_selection("1:6000000000000:2", &dataset);
    g_autoptr(Region) third = region_of_selection("0:5999999999998:3", &dataset);
    g_autoptr(Region) all = region_union(even, odd);
    g_autoptr(Region) sixth = region_intersection(even, third);
    assert_false(region_intersects(even, odd));
    assert_described(all, "[0:6000000000000]");
    assert_true(region_is_exact(sixth));
    assert_int_equal(region_elements(sixth), 1000000000000);
}

static void intricate_results_are_widened(void **state)
{
    (void)state;
    dataset.rank = 1;
    g_autoptr(Region) a = region_of_selection("0:1000000000000001:100000000", &dataset);
    g_autoptr(Region) b = region_of_selection("0:1000000010000001:100000001", &dataset);
    g_autoptr(Region) both = region_union(a, b);
    g_autoptr(Region) rest = region_difference(a, both);
    assert_described(both, "at most [0:1000000010000001]");
    assert_int_equal(region_elements(rest), region_elements(a));
    assert_false(region_is_exact(rest));
}

static void bad_selections_are_unknown(void **state)
{
    (void)state;
    choose_shape(1);
    const Operation bad[] = {
        {.selection = NULL},
        {.selection = "3"},
        {.selection = "1,2;x"},
        {.selection = "5:2,1"},
        {.selection = "1,2", .calls = 3, .advance = -1},
        {.selection = "1,2", .calls = 3, .advance = 1, .axis = 2},
        {.selection = "4611686018427387900,2", .calls = INT32_MAX, .advance = INT32_MAX},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_autoptr(Region) region = region_of_operation(&bad[i], &dataset);
        assert_described(region, "at most [0:36, 0:36]");
    }
    assert_null(region_of_selection("", &dataset));
}

static void counts_saturate_and_scalars_count(void **state)
{
    (void)state;
    dataset.rank = 2;
    g_autoptr(Region) huge = region_of_selection("0:4000000000001:2,0:4000000000000", &dataset);
    assert_int_equal(region_elements(huge), INT64_MAX);
    dataset.rank = 0;
    g_autoptr(Region) scalar = region_of_selection("()", &dataset);
    assert_int_equal(region_elements(scalar), 1);
    assert_null(region_difference(scalar, scalar));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(algebra_agrees_with_a_bitmap),
        cmocka_unit_test(owner_map_agrees_with_a_bitmap),
        cmocka_unit_test(long_regions_are_searched_and_sliced_exactly),
        cmocka_unit_test(the_index_finds_what_meets_and_is_switched_on),
        cmocka_unit_test(the_index_tells_interleaved_regions_apart),
        cmocka_unit_test(long_strides_stay_exact),
        cmocka_unit_test(intricate_results_are_widened),
        cmocka_unit_test(bad_selections_are_unknown),
        cmocka_unit_test(counts_saturate_and_scalars_count),
    };
    dice = g_rand_new_with_seed(1);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    g_rand_free(dice);
    return failures;
}
