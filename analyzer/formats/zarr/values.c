/* Reads a Zarr array's values from the files of its folder, one chunk at a time. */
#include "formats/zarr/values.h"

#include "formats/zarr/encoding.h"
#include "formats/zarr/metadata.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Values values;
    char *folder;
    ZarrEncoding encoding;
    int64_t strides[TRACE_MAX_RANK]; /* of a decoded chunk, in bytes */
    Buffer chunk, spare;
    bool has_chunk;
    int64_t origin[TRACE_MAX_RANK]; /* of `chunk` */
} ZarrValues;

/* Bytes of a file; of size -1 if the chunk was never written. */
typedef struct {
    int descriptor;
    int64_t offset, size;
} Stretch;

static char *chunk_path(const ZarrValues *array, const int64_t *origin)
{
    const ZarrEncoding *encoding = &array->encoding;
    g_autoptr(GString) key = g_string_new(encoding->key_prefix);
    for (int axis = 0; axis < encoding->extent.rank; axis++) {
        if (key->len)
            g_string_append_c(key, encoding->separator);
        g_string_append_printf(key, "%" G_GINT64_FORMAT,
                               origin[axis] / encoding->levels[0].shape[axis]);
    }
    return g_build_filename(array->folder, key->len ? key->str : "0", NULL);
}

/* Narrows a shard's stretch to that of its part at `origin`. */
static bool look_up(const ZarrLevel *shard, int rank, const int64_t *origin, Stretch *stretch)
{
    const ZarrLevel *part = shard + 1;
    uint64_t entry[2];
    int64_t number = 0;

    for (int axis = 0; axis < rank; axis++)
        number = number * (shard->shape[axis] / part->shape[axis]) +
                 origin[axis] % shard->shape[axis] / part->shape[axis];
    int64_t index = stretch->offset + (shard->index_first ? 0 : stretch->size - shard->index_size);
    if (stretch->size < shard->index_size ||
        pread(stretch->descriptor, entry, sizeof entry, index + number * (int64_t)sizeof entry) !=
            sizeof entry)
        return false;
    for (int i = 0; i < 2; i++)
        entry[i] = shard->index_big_endian ? GUINT64_FROM_BE(entry[i]) : GUINT64_FROM_LE(entry[i]);
    if (entry[0] == UINT64_MAX && entry[1] == UINT64_MAX) {
        stretch->size = -1;
        return true;
    }
    if (entry[0] > (uint64_t)stretch->size || entry[1] > (uint64_t)stretch->size - entry[0])
        return false;
    stretch->offset += (int64_t)entry[0];
    stretch->size = (int64_t)entry[1];
    return true;
}

static bool decode(ZarrValues *array, Stretch stretch)
{
    const ZarrEncoding *encoding = &array->encoding;
    array->chunk.size = (size_t)stretch.size;
    if (array->chunk.size > array->chunk.capacity ||
        pread(stretch.descriptor, array->chunk.bytes, array->chunk.size, stretch.offset) !=
            stretch.size)
        return false;
    for (int i = encoding->codec_count; i-- > 0;) {
        Buffer input = array->chunk, output = array->spare;
        if (!encoding->codecs[i].decode(&input, &output, encoding->codecs[i].unit))
            return false;
        array->chunk = output;
        array->spare = input;
    }
    if (array->chunk.size != encoding->chunk_bytes)
        return false;
    values_swap(array->chunk.bytes, array->chunk.size, encoding->swap_unit);
    return true;
}

static void fill(ZarrValues *array)
{
    const ZarrEncoding *encoding = &array->encoding;
    memset(array->chunk.bytes, 0, encoding->chunk_bytes);
    for (size_t at = 0; at < encoding->chunk_bytes; at += encoding->width)
        memcpy(array->chunk.bytes + at, encoding->fill, MIN(encoding->width, ZARR_MAX_FILL));
}

static bool load_stretch(ZarrValues *array, Stretch *stretch, const int64_t *origin)
{
    const ZarrEncoding *encoding = &array->encoding;
    struct stat status;

    if (fstat(stretch->descriptor, &status) != 0)
        return false;
    stretch->size = status.st_size;
    for (int level = 0; level + 1 < encoding->level_count && stretch->size >= 0; level++)
        if (!look_up(&encoding->levels[level], encoding->extent.rank, origin, stretch))
            return false;
    return stretch->size < 0 || decode(array, *stretch);
}

static bool load_chunk(ZarrValues *array, const int64_t *origin, GError **error)
{
    size_t origin_size = array->encoding.extent.rank * sizeof *origin;
    if (array->has_chunk && memcmp(array->origin, origin, origin_size) == 0)
        return true;

    g_autofree char *path = chunk_path(array, origin);
    Stretch stretch = {open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), 0, -1};
    array->has_chunk =
        stretch.descriptor < 0 ? errno == ENOENT : load_stretch(array, &stretch, origin);
    if (stretch.descriptor >= 0)
        close(stretch.descriptor);
    if (!array->has_chunk) {
        g_set_error(error, DAYU_ERROR, 0, "has a damaged or unreadable chunk, %s",
                    path + strlen(array->folder) + 1);
    } else if (stretch.size < 0 && !array->encoding.fill_known) {
        g_set_error(error, DAYU_ERROR, 0, "lacks a chunk, and DaYu cannot read its fill value");
        array->has_chunk = false;
    } else if (stretch.size < 0) {
        fill(array);
    }
    memcpy(array->origin, origin, origin_size);
    return array->has_chunk;
}

/* Copies `piece` of the loaded chunk to its place in `out`, which holds `box`. */
static void copy_piece(const ZarrValues *array, const Box *piece, const Box *box, uint8_t *out)
{
    int last = piece->rank - 1;
    int64_t width = (int64_t)array->values.width, place[TRACE_MAX_RANK] = {0};
    int64_t count = last < 0 ? 1 : piece->length[last];
    int64_t stride = last < 0 ? width : array->strides[last];

    do {
        int64_t from = 0, to = 0;
        for (int axis = 0; axis <= last; axis++) {
            int64_t index = piece->start[axis] + place[axis];
            from += (index - array->origin[axis]) * array->strides[axis];
            to = to * box->length[axis] + index - box->start[axis];
        }
        int64_t at_once = stride == width ? count : 1;
        for (int64_t done = 0; done < count; done += at_once)
            memcpy(out + (to + done) * width, array->chunk.bytes + from + done * stride,
                   (size_t)(at_once * width));
    } while (place_advance(place, piece->length, last));
}

static bool read_box(Values *values, const Box *box, uint8_t *out, GError **error)
{
    ZarrValues *array = (ZarrValues *)values;
    const int64_t *chunk = values->chunks;
    int64_t counts[TRACE_MAX_RANK], place[TRACE_MAX_RANK] = {0}, origin[TRACE_MAX_RANK];

    for (int axis = 0; axis < box->rank; axis++)
        counts[axis] = (box->start[axis] + box->length[axis] - 1) / chunk[axis] -
                       box->start[axis] / chunk[axis] + 1;
    do {
        Box piece = {.rank = box->rank};
        for (int axis = 0; axis < box->rank; axis++) {
            origin[axis] = (box->start[axis] / chunk[axis] + place[axis]) * chunk[axis];
            piece.start[axis] = MAX(origin[axis], box->start[axis]);
            piece.length[axis] =
                MIN(origin[axis] + chunk[axis], box->start[axis] + box->length[axis]) -
                piece.start[axis];
        }
        if (!load_chunk(array, origin, error))
            return false;
        copy_piece(array, &piece, box, out);
    } while (place_advance(place, counts, box->rank));
    return true;
}

static void release(Values *values)
{
    ZarrValues *array = (ZarrValues *)values;
    g_free(array->folder);
    g_free(array->chunk.bytes);
    g_free(array->spare.bytes);
}

static json_t *read_metadata(const char *folder)
{
    g_autofree char *version_3 = g_build_filename(folder, "zarr.json", NULL);
    g_autofree char *version_2 = g_build_filename(folder, ".zarray", NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(version_3, &text, NULL, NULL) ||
                   g_file_get_contents(version_2, &text, NULL, NULL)
               ? zarr_parse(text)
               : NULL;
}

Values *zarr_values_open(const char *folder, GError **error)
{
    g_autoptr(Values) values = values_new(sizeof(ZarrValues), read_box, release);
    ZarrValues *array = (ZarrValues *)values;
    const ZarrEncoding *encoding = &array->encoding;
    json_auto_t *metadata = read_metadata(folder);

    if (!metadata)
        g_set_error(error, DAYU_ERROR, 0, "has lost its metadata, or it is damaged");
    if (!metadata || !zarr_encoding_read(&array->encoding, metadata, error))
        return NULL;
    array->folder = g_canonicalize_filename(folder, NULL);
    values->width = encoding->width;
    values->extent = encoding->extent;
    values->chunked = true;
    memcpy(values->chunks, encoding->levels[encoding->level_count - 1].shape,
           sizeof values->chunks);
    /* A walk in smaller pieces would decode each chunk many times. */
    values->max_elements = (int64_t)(MAX(VALUES_READ_BYTES, encoding->chunk_bytes) / values->width);

    int64_t stride = (int64_t)encoding->width;
    for (int place = encoding->extent.rank; place-- > 0;) {
        array->strides[encoding->order[place]] = stride;
        stride *= values->chunks[encoding->order[place]];
    }
    /* Compression makes noise a little larger. */
    size_t capacity = encoding->chunk_bytes + encoding->chunk_bytes / 4 + 4096;
    array->chunk = (Buffer){g_try_malloc(capacity), 0, capacity};
    array->spare = (Buffer){g_try_malloc(capacity), 0, capacity};
    if (!array->chunk.bytes || !array->spare.bytes) {
        g_set_error(error, DAYU_ERROR, 0, "has chunks that do not fit in memory");
        return NULL;
    }
    return g_steal_pointer(&values);
}
