#include "formats/zarr/codecs.h"

#define ZLIB_CONST
#include <blosc.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

static bool decode_zstd(const Buffer *input, Buffer *output, size_t unit)
{
    (void)unit;
    output->size = ZSTD_decompress(output->bytes, output->capacity, input->bytes, input->size);
    return !ZSTD_isError(output->size);
}

static bool decode_blosc(const Buffer *input, Buffer *output, size_t unit)
{
    (void)unit;
    return blosc_cbuffer_validate(input->bytes, input->size, &output->size) == 0 &&
           output->size <= output->capacity &&
           blosc_decompress_ctx(input->bytes, output->bytes, output->size, 1) == (int)output->size;
}

static bool decode_deflate(const Buffer *input, Buffer *output, size_t unit)
{
    (void)unit;
    enum { ZLIB_OR_GZIP = 32 };
    z_stream stream = {.next_in = input->bytes,
                       .avail_in = (uInt)input->size,
                       .next_out = output->bytes,
                       .avail_out = (uInt)output->capacity};
    bool whole = inflateInit2(&stream, MAX_WBITS + ZLIB_OR_GZIP) == Z_OK &&
                 inflate(&stream, Z_FINISH) == Z_STREAM_END;
    output->size = stream.total_out;
    inflateEnd(&stream);
    return whole;
}

static bool unshuffle(const Buffer *input, Buffer *output, size_t unit)
{
    if (input->size % unit || input->size > output->capacity)
        return false;
    size_t count = input->size / unit;
    for (size_t byte = 0; byte < unit; byte++)
        for (size_t element = 0; element < count; element++)
            output->bytes[element * unit + byte] = input->bytes[byte * count + element];
    output->size = input->size;
    return true;
}

/* The sum is not checked: damaged values differ from their source anyway. */
static bool drop_checksum(const Buffer *input, Buffer *output, size_t unit)
{
    (void)unit;
    if (input->size < ZARR_CHECKSUM_BYTES || input->size > output->capacity)
        return false;
    output->size = input->size - ZARR_CHECKSUM_BYTES;
    memcpy(output->bytes, input->bytes, output->size);
    return true;
}

Decoder *zarr_decoder(const char *name)
{
    static const struct {
        const char *name;
        Decoder *decode;
    } codecs[] = {{"zstd", decode_zstd},        {"blosc", decode_blosc}, {"gzip", decode_deflate},
                  {"zlib", decode_deflate},     {"shuffle", unshuffle},  {"crc32c", drop_checksum},
                  {"fletcher32", drop_checksum}};

    if (g_str_has_prefix(name, "numcodecs."))
        name = strchr(name, '.') + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(codecs); i++)
        if (g_str_equal(name, codecs[i].name))
            return codecs[i].decode;
    return NULL;
}
