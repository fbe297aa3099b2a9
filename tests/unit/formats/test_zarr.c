/* The reader of Zarr arrays, on ones that are put together here. Each is 4 by 4 bytes in one file.
 */
#include "formats/zarr/metadata.h"
#include "formats/zarr/values.h"
#include "samples.h"

#include <blosc.h>
#include <zlib.h>
#include <zstd.h>

static const uint8_t counted[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

#define VERSION_2(compressor)                                                                      \
    "{'zarr_format':2,'shape':[4,4],'chunks':[4,4],'dtype':'|u1','order':'C','fill_value':7,"      \
    "'filters':null,'compressor':" compressor "}"
#define VERSION_3(codecs)                                                                          \
    "{'zarr_format':3,'node_type':'array','shape':[4,4],'data_type':'uint8','fill_value':7,"       \
    "'chunk_grid':{'name':'regular','configuration':{'chunk_shape':[4,4]}},"                       \
    "'chunk_key_encoding':{'name':'v2'},'codecs':[" codecs "]}"

enum { RAW, ZLIB, BLOSC, ZSTD, SHARD, KINDS };
static const char *const documents[KINDS] = {
    VERSION_2("null"),
    VERSION_2("{'id':'zlib','level':1}"),
    VERSION_2("{'id':'blosc'}"),
    VERSION_3("{'name':'transpose','configuration':{'order':[0,1]}},{'name':'bytes'},"
              "{'name':'zstd'}"),
    VERSION_3("{'name':'sharding_indexed','configuration':{'chunk_shape':[2,4],"
              "'codecs':[{'name':'bytes'}],'index_codecs':[{'name':'bytes'}]}}"),
};

static GByteArray *chunk_of(int kind)
{
    uint8_t bytes[256];
    uLongf size = sizeof bytes;
    if (kind == ZLIB) {
        compress(bytes, &size, counted, sizeof counted);
    } else if (kind == BLOSC) {
        size =
            (uLongf)blosc_compress_ctx(5, 1, 1, sizeof counted, counted, bytes, size, "lz4", 0, 1);
    } else if (kind == ZSTD) {
        size = ZSTD_compress(bytes, size, counted, sizeof counted, 1);
    } else {
        const uint64_t eight = GUINT64_TO_LE(8), index[] = {0, eight, eight, eight};
        memcpy(mempcpy(bytes, counted, sizeof counted), index, sizeof index);
        size = sizeof counted + (kind == SHARD ? sizeof index : 0);
    }
    return g_byte_array_append(g_byte_array_new(), bytes, (guint)size);
}

static char *as_json(const char *document)
{
    return g_strdelimit(g_strdup(document), "'", '"');
}

static Values *open_array(const char *document, const GByteArray *chunk, GError **error)
{
    g_autofree char *text = as_json(document);
    put_file("zarr.json", text, strlen(text));
    if (chunk)
        put_file("0.0", chunk->data, chunk->len);
    return zarr_values_open(".", error);
}

static void every_codec_gives_the_values(void **state)
{
    (void)state;
    for (int kind = 0; kind < KINDS; kind++) {
        g_autoptr(GByteArray) chunk = chunk_of(kind);
        g_autoptr(Values) values = open_array(documents[kind], chunk, NULL);
        assert_memory_equal(values_read(values, &(Box){2, {1, 2}, {2, 2}}, NULL), "\6\7\12\13", 4);
    }
}

static void a_missing_chunk_has_the_fill_value(void **state)
{
    (void)state;
    g_autoptr(Values) values = open_array(documents[SHARD], NULL, NULL);
    assert_memory_equal(values_read(values, &(Box){2, {1, 0}, {2, 1}}, NULL), "\7\7", 2);
}

static void an_unknown_codec_is_named(void **state)
{
    (void)state;
    g_autoptr(GError) error = NULL;
    assert_null(open_array(VERSION_2("{'id':'lzma'}"), NULL, &error));
    assert_non_null(strstr(error->message, "the codec lzma"));
}

static void a_chunk_that_is_cut_short_is_named(void **state)
{
    (void)state;
    for (int kind = 0; kind < KINDS; kind++) {
        g_autoptr(GByteArray) chunk = chunk_of(kind);
        g_autoptr(Values) values =
            open_array(documents[kind], g_byte_array_set_size(chunk, 9), NULL);
        g_autoptr(GError) error = NULL;
        assert_null(values_read(values, &values->extent, &error));
        assert_non_null(strstr(error->message, "chunk, 0.0"));
    }
}

static void keys_give_places(void **state)
{
    (void)state;
    int64_t place[2];
    assert_true(zarr_parse_key("c/3/14", 2, place) && place[0] == 3 && place[1] == 14);
    assert_true(zarr_parse_key("5.0", 2, place) && place[0] == 5 && place[1] == 0);
    static const char *const others[] = {"", "c", "1", "1.2.3", "1.x", "-1.0", "zarr.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        assert_false(zarr_parse_key(others[i], 2, place));
}

static void a_damaged_chunk_gives_a_message_or_values(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    int read = 0, rounds = 2500;
    for (int round = 0; round < rounds; round++) {
        g_autoptr(GByteArray) sound = chunk_of(round % KINDS);
        g_autoptr(GByteArray) chunk = damaged(random, sound);
        g_autoptr(Values) values = open_array(documents[round % KINDS], chunk, NULL);
        read += corners_can_be_read(values);
    }
    assert_true(read > rounds / 10 && read < rounds - rounds / 10);
}

/* Damaged bytes would seldom be JSON. This puts an odd value in place of a number or a string. */
static void replace_value(GRand *random, GString *text)
{
    static const char *const odd[] = {
        "0",           "-1",   "1",     "3",       "0.5",    "1e9",   "1e18",      "1e300",
        "null",        "true", "[]",    "{}",      "[1,1]",  "''",    "'<U9'",     "'>c16'",
        "'complex64'", "'F'",  "'NaN'", "'0x7fc'", "'gzip'", "'r24'", "'shuffle'", "'<V0'"};
    size_t at = (size_t)g_rand_int_range(random, 0, (int)text->len);
    at += strcspn(text->str + at, ":[");
    size_t length = at < text->len ? strcspn(text->str + ++at, ",[]{}") : 0;
    if (length)
        g_string_insert(g_string_erase(text, (gssize)at, (gssize)length), (gssize)at,
                        odd[g_rand_int_range(random, 0, G_N_ELEMENTS(odd))]);
}

static void odd_metadata_gives_a_message_or_values(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(Workflow) workflow = workflow_new();
    File *store = workflow_add_file(workflow, "store", &zarr_format, 0);
    int read = 0, rounds = 5000;

    for (int round = 0; round < rounds; round++) {
        g_autoptr(GString) document = g_string_new(documents[round % KINDS]);
        for (int left = g_rand_int_range(random, 1, 4); left > 0; left--)
            replace_value(random, document);
        g_autofree char *text = as_json(document->str);
        json_auto_t *metadata = zarr_parse(text);
        zarr_describe(workflow, metadata,
                      workflow_add_dataset(workflow, store, DATASET_ARRAY, "/x", 0));

        g_autoptr(GByteArray) chunk = chunk_of(round % KINDS);
        g_autoptr(GError) error = NULL;
        g_autoptr(Values) values = open_array(document->str, chunk, &error);
        assert_true(!values != !error);
        read += values && corners_can_be_read(values);
    }
    assert_true(read > rounds / 10 && read < rounds - rounds / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(every_codec_gives_the_values),
        IN_SCRATCH(a_missing_chunk_has_the_fill_value),
        IN_SCRATCH(an_unknown_codec_is_named),
        IN_SCRATCH(a_chunk_that_is_cut_short_is_named),
        cmocka_unit_test(keys_give_places),
        IN_SCRATCH(a_damaged_chunk_gives_a_message_or_values),
        IN_SCRATCH(odd_metadata_gives_a_message_or_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
