#include "formats/zarr/encoding.h"

#include "formats/zarr/metadata.h"
#include "region/boxes.h"

#include <math.h>
#include <string.h>

#define MAX_CHUNK_BYTES ((int64_t)1 << 30)
#define MAX_CHUNKS_IN_SHARD ((int64_t)1 << 32)
#define INDEX_ENTRY_BYTES 16

static bool refuse(GError **error, const char *reason)
{
    g_set_error_literal(error, DAYU_ERROR, 0, reason);
    return false;
}

static bool refuse_codec(GError **error, const char *name)
{
    g_set_error(error, DAYU_ERROR, 0, "uses the codec %.64s, which DaYu cannot undo", name);
    return false;
}

static bool is_malformed(GError **error)
{
    return refuse(error, "has metadata that cannot be understood");
}

/* Version 2 keeps a codec's settings beside its name. */
static const json_t *settings_of(const json_t *codec)
{
    const json_t *settings = json_object_get(codec, "configuration");
    return settings ? settings : codec;
}

static bool is_big_endian(const json_t *codec)
{
    return g_strcmp0(zarr_text_at(settings_of(codec), "endian"), "big") == 0;
}

static bool add_codec(ZarrEncoding *encoding, const json_t *codec, GError **error)
{
    const char *name = zarr_name_of(codec);
    Decoder *decode = zarr_decoder(name);
    if (!decode || encoding->codec_count == ZARR_MAX_CODECS)
        return refuse_codec(error, name);
    const json_t *unit = json_object_get(settings_of(codec), "elementsize");
    encoding->codecs[encoding->codec_count].decode = decode;
    encoding->codecs[encoding->codec_count++].unit =
        unit ? (size_t)CLAMP(json_number_value(unit), 1, MAX_CHUNK_BYTES) : 4;
    return true;
}

static bool transpose(ZarrEncoding *encoding, const json_t *codec)
{
    int64_t axes[TRACE_MAX_RANK];
    int rank = encoding->extent.rank, before[TRACE_MAX_RANK];
    uint64_t seen = 0;

    if (zarr_read_lengths(json_object_get(settings_of(codec), "order"), 0, rank, axes) != rank)
        return false;
    memcpy(before, encoding->order, sizeof before);
    for (int place = 0; place < rank; place++) {
        encoding->order[place] = before[axes[place]];
        seen |= (uint64_t)1 << axes[place];
    }
    return __builtin_popcountll(seen) == rank;
}

static bool add_level(ZarrEncoding *encoding, const json_t *settings, GError **error)
{
    ZarrLevel *shard = &encoding->levels[encoding->level_count - 1], *chunk = shard + 1;
    int rank = encoding->extent.rank;
    int64_t chunks = 1;

    if (zarr_read_lengths(json_object_get(settings, "chunk_shape"), 1, ZARR_MAX_CHUNK_LENGTH,
                          chunk->shape) != rank)
        return is_malformed(error);
    for (int axis = 0; axis < rank; axis++) {
        chunks *= shard->shape[axis] / chunk->shape[axis];
        if (shard->shape[axis] % chunk->shape[axis] || chunks > MAX_CHUNKS_IN_SHARD)
            return is_malformed(error);
    }
    encoding->level_count++;
    shard->index_first = g_strcmp0(zarr_text_at(settings, "index_location"), "start") == 0;
    shard->index_size = chunks * INDEX_ENTRY_BYTES;

    const json_t *codecs = json_object_get(settings, "index_codecs");
    for (size_t i = 0; i < json_array_size(codecs); i++) {
        const json_t *codec = json_array_get(codecs, i);
        if (g_str_equal(zarr_name_of(codec), "bytes"))
            shard->index_big_endian = is_big_endian(codec);
        else if (g_str_equal(zarr_name_of(codec), "crc32c"))
            shard->index_size += ZARR_CHECKSUM_BYTES;
        else
            return refuse_codec(error, zarr_name_of(codec));
    }
    return true;
}

static bool read_version_3(ZarrEncoding *encoding, const json_t *codecs, bool *big_endian,
                           GError **error)
{
    const json_t *first = json_array_get(codecs, 0);
    /* A shard that is itself encoded cannot be read in parts. */
    if (json_array_size(codecs) == 1 && encoding->level_count < ZARR_MAX_LEVELS &&
        g_str_equal(zarr_name_of(first), "sharding_indexed"))
        return add_level(encoding, settings_of(first), error) &&
               read_version_3(encoding, json_object_get(settings_of(first), "codecs"), big_endian,
                              error);

    for (size_t i = 0; i < json_array_size(codecs); i++) {
        const json_t *codec = json_array_get(codecs, i);
        if (g_str_equal(zarr_name_of(codec), "bytes")) {
            *big_endian = is_big_endian(codec);
        } else if (g_str_equal(zarr_name_of(codec), "transpose")) {
            if (!transpose(encoding, codec))
                return is_malformed(error);
        } else if (!add_codec(encoding, codec, error)) {
            return false;
        }
    }
    return true;
}

static bool read_version_2(ZarrEncoding *encoding, const json_t *metadata, GError **error)
{
    const json_t *filters = json_object_get(metadata, "filters");
    const json_t *compressor = json_object_get(metadata, "compressor");

    if (g_strcmp0(zarr_text_at(metadata, "order"), "F") == 0)
        for (int place = 0; place < encoding->extent.rank; place++)
            encoding->order[place] = encoding->extent.rank - 1 - place;
    for (size_t i = 0; i < json_array_size(filters); i++)
        if (!add_codec(encoding, json_array_get(filters, i), error))
            return false;
    return !json_is_object(compressor) || add_codec(encoding, compressor, error);
}

static void read_keys(ZarrEncoding *encoding, const json_t *metadata)
{
    const json_t *keys = json_object_get(metadata, "chunk_key_encoding");
    bool prefixed = keys && !g_str_equal(zarr_name_of(keys), "v2");
    const char *separator = keys ? zarr_text_at(settings_of(keys), "separator")
                                 : zarr_text_at(metadata, "dimension_separator");
    encoding->key_prefix = prefixed ? "c" : "";
    encoding->separator = (separator ? *separator == '/' : prefixed) ? '/' : '.';
}

static void store_integer(uint64_t bits, size_t size, uint8_t *out)
{
    memcpy(out, (uint8_t *)&bits + (G_BYTE_ORDER == G_BIG_ENDIAN ? sizeof bits - size : 0), size);
}

static bool read_real(const json_t *value, size_t size, uint8_t *out)
{
    const char *text = json_string_value(value);
    if (size > sizeof(double) || !(text || json_is_number(value)))
        return false;
    if (text && g_str_has_prefix(text, "0x")) {
        store_integer(g_ascii_strtoull(text, NULL, 16), size, out);
        return true;
    }
    double number = text ? g_ascii_strtod(text, NULL) : json_number_value(value);
    memcpy(out, size == sizeof(float) ? (void *)&(float){(float)number} : &number, size);
    return size >= sizeof(float) || (number == 0 && !signbit(number));
}

/* Numbers were read as reals, which round those of more than 53 bits. */
static bool read_integer(const json_t *value, size_t size, uint8_t *out)
{
    double number = json_is_true(value) ? 1 : json_number_value(value);
    bool not_a_time = g_strcmp0(json_string_value(value), "NaT") == 0;
    if (size > sizeof(int64_t) || (json_is_string(value) && !not_a_time) || fabs(number) >= 0x1p53)
        return false;
    store_integer((uint64_t)(not_a_time ? INT64_MIN : (int64_t)number), size, out);
    return true;
}

static bool read_fill(ZarrEncoding *encoding, char kind, const json_t *value)
{
    size_t width = encoding->width;
    if (!value || json_is_null(value) || g_strcmp0(json_string_value(value), "") == 0)
        return true;
    if (kind == 'c')
        return read_real(json_array_get(value, 0), width / 2, encoding->fill) &&
               read_real(json_array_get(value, 1), width / 2, encoding->fill + width / 2);
    return kind == 'f' ? read_real(value, width, encoding->fill)
                       : strchr("biumM", kind) && read_integer(value, width, encoding->fill);
}

bool zarr_encoding_read(ZarrEncoding *encoding, const json_t *metadata, GError **error)
{
    *encoding = (ZarrEncoding){.level_count = 1};
    int rank = encoding->extent.rank = zarr_read_shape(metadata, encoding->extent.length);
    if (rank < 0 || zarr_read_chunks(metadata, encoding->levels[0].shape) != rank)
        return refuse(error, "has no regular grid of chunks");
    for (int axis = 0; axis < rank; axis++)
        encoding->order[axis] = axis;

    ZarrType type = zarr_read_type(metadata);
    const json_t *codecs = json_object_get(metadata, "codecs");
    if (!(codecs ? read_version_3(encoding, codecs, &type.big_endian, error)
                 : read_version_2(encoding, metadata, error)))
        return false;
    if (type.size == 0 || json_array_size(json_object_get(metadata, "storage_transformers")))
        return refuse(error, "has a type or a layout that DaYu cannot read");

    Box chunk = {.rank = rank};
    memcpy(chunk.length, encoding->levels[encoding->level_count - 1].shape, sizeof chunk.length);
    if (box_size(&chunk) > MAX_CHUNK_BYTES / type.size)
        return refuse(error, "has chunks of more than 1 GiB");
    encoding->width = (size_t)type.size;
    encoding->chunk_bytes = (size_t)(box_size(&chunk) * type.size);
    encoding->swap_unit = type.big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN) ? (size_t)type.unit : 1;
    encoding->fill_known = read_fill(encoding, type.kind, json_object_get(metadata, "fill_value"));
    read_keys(encoding, metadata);
    return true;
}
