/* The reader of netCDF-3, on files that are put together here as the format's grammar says. */
#include "samples.h"
#include "trace/netcdf3.h"

enum { RECORDS = 2, CELLS = 3, DATA = 500, SHORT = 3, INT = 4 };

static void add_number(GByteArray *file, int size, uint64_t number)
{
    while (size-- > 0)
        g_byte_array_append(file, &(uint8_t){(uint8_t)(number >> 8 * size)}, 1);
}

static int count_size(const GByteArray *file)
{
    return file->data[3] == 5 ? 8 : 4;
}

static void add_count(GByteArray *file, uint64_t count)
{
    add_number(file, count_size(file), count);
}

static void add_name(GByteArray *file, const char *name)
{
    add_count(file, strlen(name));
    g_byte_array_append(file, (const uint8_t *)name, (guint)strlen(name));
    add_number(file, (int)(-file->len % 4), 0);
}

static void add_list(GByteArray *file, int tag, int count)
{
    add_number(file, 4, count ? tag : 0);
    add_count(file, count);
}

static void add_attribute(GByteArray *file, const char *name, const char *text)
{
    add_list(file, 12, 1);
    add_name(file, name);
    add_number(file, 4, 2);
    add_name(file, text);
}

static void add_variable(GByteArray *file, const char *name, bool has_records, int type, int offset)
{
    add_name(file, name);
    add_count(file, 1 + has_records);
    for (int dimension = !has_records; dimension < 2; dimension++)
        add_count(file, dimension);
    add_attribute(file, "history", "made");
    add_number(file, 4, type);
    add_count(file, 0);
    add_number(file, file->data[3] == 1 ? 4 : 8, offset);
}

/* int cell(cell), short a(time, cell) and perhaps int b(time, cell). Each short of the data is its
 * own number. */
static GByteArray *sample(int version, bool has_b, uint64_t records, const char *title)
{
    GByteArray *file = g_byte_array_new();
    add_number(file, 4, 0x43444600 + version);
    add_count(file, records);
    add_list(file, 10, 2);
    add_name(file, "time");
    add_count(file, 0);
    add_name(file, "cell");
    add_count(file, CELLS);
    add_attribute(file, "title", title);
    add_list(file, 11, 2 + has_b);
    add_variable(file, "cell", false, INT, DATA);
    add_variable(file, "a", true, SHORT, DATA + 12);
    if (has_b)
        add_variable(file, "b", true, INT, DATA + 20);
    assert_true(file->len <= DATA);
    while (file->len < DATA)
        add_number(file, 1, 0);
    for (int i = 0; i < 6 + RECORDS * (has_b ? 10 : CELLS); i++)
        add_number(file, 2, i);
    return file;
}

static void put_sample(const char *path, int version, bool has_b, uint64_t records)
{
    g_autoptr(GByteArray) file = sample(version, has_b, records, "one");
    put_file(path, file->data, file->len);
}

static Values *open_variable(int64_t token, GError **error)
{
    return netcdf3_format.open_values(&(Dataset){.file = &(File){.path = "f"}, .token = token},
                                      error);
}

static const char all_three[] = "/cell >i4 500+12; /a >i2 512+6 532+6; /b >i4 520+12 540+12";

static void every_version_has_the_same_blocks(void **state)
{
    (void)state;
    for (const char *version = "\1\2\5"; *version; version++) {
        put_sample("f", *version, true, RECORDS);
        assert_ptr_equal(format_recognise("f"), &netcdf3_format);
        assert_listing("f", all_three);
    }
}

static void a_sole_record_variable_is_not_padded(void **state)
{
    (void)state;
    put_sample("f", 1, false, RECORDS);
    assert_listing("f", "/a >i2 512+6 518+6");
}

static void a_stream_has_the_records_that_fit(void **state)
{
    (void)state;
    put_sample("f", 2, true, UINT64_MAX);
    assert_listing("f", all_three);
}

static void values_come_in_this_machines_order(void **state)
{
    (void)state;
    put_sample("f", 5, true, RECORDS);
    g_autoptr(Values) values = open_variable(2, NULL);
    const int16_t expected[] = {7, 8, 17, 18};
    assert_memory_equal(values_read(values, &(Box){2, {0, 1}, {2, 2}}, NULL), expected,
                        sizeof expected);
}

static void a_file_cut_anywhere_says_so(void **state)
{
    (void)state;
    g_autoptr(GByteArray) file = sample(2, true, RECORDS, "one");
    g_autofree struct netcdf3_header *header = g_new(struct netcdf3_header, 1);
    assert_null(netcdf3_parse(header, file->data, file->len));
    for (size_t size = NETCDF3_SIGNATURE_BYTES; size < file->len; size++) {
        put_file("f", file->data, size);
        assert_listing("f", size < header->size ? "ends within its header" : "/b >i4 cut");
    }
}

static void the_header_in_a_trace_lists_the_same(void **state)
{
    (void)state;
    g_autoptr(GByteArray) file = sample(5, true, RECORDS, "one");
    g_autofree struct netcdf3_header *header = g_new(struct netcdf3_header, 1);
    assert_null(netcdf3_parse(header, file->data, file->len));
    g_autofree char *kept =
        g_uri_escape_bytes(file->data, netcdf3_drop_attributes(header, file->data), NULL);
    assert_null(strstr(kept, "title"));

    g_autoptr(GString) text = g_string_new(NULL);
    BlockVisitor visitor = {describe_dataset, describe_block, .context = text};
    assert_true(netcdf3_format.list_kept(kept, file->len, &visitor, NULL));
    assert_string_equal(text->str, all_three);
    assert_false(netcdf3_format.list_kept("CDF%0", file->len, &visitor, NULL));
}

static void a_changed_attribute_is_not_inherited(void **state)
{
    (void)state;
    put_sample("source", 1, true, RECORDS);
    put_sample("same", 5, false, RECORDS);
    g_autoptr(GByteArray) other = sample(1, true, RECORDS, "two");
    put_file("other", other->data, other->len);
    assert_true(netcdf3_format.inherits_attributes("same", "source"));
    assert_false(netcdf3_format.inherits_attributes("other", "source"));
}

static void check_block(const StoredDataset *dataset, const Block *block, void *file)
{
    int64_t count = block->stride ? block->box.length[0] : 1;
    assert_true(block->offset >= 0 && block->size > 0);
    assert_true(block->offset + (count - 1) * block->stride + block->size <=
                ((GByteArray *)file)->len);
    assert_int_equal(count * block->size, box_size(&block->box) * dataset->element_size);
}

static void damage_gives_a_message_or_blocks_within_the_file(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int listed = 0, rounds = 6000;
    put_sample("sound", 1, true, RECORDS);
    for (int round = 0; round < rounds; round++) {
        g_autoptr(GByteArray) sound = sample("\1\2\5"[round % 3], round % 4, RECORDS, "one");
        g_autoptr(GByteArray) file = damaged(random, sound);
        g_autoptr(GError) error = NULL;
        put_file("f", file->data, file->len);
        BlockVisitor visitor = {NULL, check_block, file, &(Metadata){0}, .takes_series = round % 2};
        listed += netcdf3_format.list("f", &visitor, &error);
        netcdf3_format.inherits_attributes("f", "sound");
        g_autoptr(Values) values = open_variable(1 + round % 2, NULL);
        if (values)
            corners_can_be_read(values);

        g_autofree struct netcdf3_header *header = g_new(struct netcdf3_header, 1);
        assert_int_equal(netcdf3_parse(header, file->data, file->len) != NULL, error != NULL);
        if (!error)
            assert_null(
                netcdf3_parse(header, file->data, netcdf3_drop_attributes(header, file->data)));
    }
    assert_true(listed > rounds / 10 && listed < rounds - rounds / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(every_version_has_the_same_blocks),
        IN_SCRATCH(a_sole_record_variable_is_not_padded),
        IN_SCRATCH(a_stream_has_the_records_that_fit),
        IN_SCRATCH(values_come_in_this_machines_order),
        IN_SCRATCH(a_file_cut_anywhere_says_so),
        IN_SCRATCH(the_header_in_a_trace_lists_the_same),
        IN_SCRATCH(a_changed_attribute_is_not_inherited),
        IN_SCRATCH(damage_gives_a_message_or_blocks_within_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
