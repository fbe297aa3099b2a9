#include "copies/digest.h"

#include "base/progress.h"
#include "formats/values.h"

#define OPEN_DATASETS 4
#define HEAD_ELEMENTS 256
#define CORNER_ELEMENTS 65536
#define SAMPLE_ELEMENTS 4096
#define VARIABLE_SHARE 64 /* variable-length elements are large, so fewer are taken */
#define SAMPLES 16

typedef struct {
    const Dataset *dataset;
    Values *values;
    guint64 used;
} Slot;

struct Reader {
    Slot slots[OPEN_DATASETS];
    guint64 clock;
    GHashTable *memo;
};

Reader *reader_new(void)
{
    Reader *reader = g_new0(Reader, 1);
    reader->memo = part_memo_new();
    return reader;
}

static void clear_slot(Slot *slot)
{
    g_clear_pointer(&slot->values, values_close);
    *slot = (Slot){0};
}

void reader_free(Reader *reader)
{
    for (int index = 0; index < OPEN_DATASETS; index++)
        clear_slot(&reader->slots[index]);
    g_hash_table_unref(reader->memo);
    g_free(reader);
}

bool reader_may_read(Reader *reader, Part *part)
{
    return part_is_intact(part, reader->memo);
}

static Values *open_values(Reader *reader, const Dataset *dataset, GError **error)
{
    Slot *slot = reader->slots;
    for (int index = 1; index < OPEN_DATASETS && slot->dataset != dataset; index++) {
        Slot *other = &reader->slots[index];
        if (other->dataset == dataset || other->used < slot->used)
            slot = other;
    }
    if (slot->dataset != dataset || !slot->values) {
        Slot opened = {dataset, dataset->file->format->open_values(dataset, error), 0};
        clear_slot(slot);
        *slot = opened;
    }
    slot->used = ++reader->clock;
    return slot->values;
}

/* Where `piece` of `box` lies in `as`. */
static Box restate(const Box *piece, const Box *box, const Box *as)
{
    Box relative = {0};
    for (int axis = 0; axis < box->rank; axis++) {
        if (box->length[axis] == 1)
            continue;
        relative.start[relative.rank] = piece->start[axis] - box->start[axis];
        relative.length[relative.rank++] = piece->length[axis];
    }
    return box_unsqueezed(&relative, as);
}

static bool obstruct(Part *part, const GError *error)
{
    part->obstacle = g_intern_string(error->message);
    return false;
}

bool digest_add(Reader *reader, Part *part, const Box *box, const Box *as, Digest *digest)
{
    if (!reader_may_read(reader, part))
        return false;
    g_autoptr(GError) error = NULL;
    Values *values = open_values(reader, part->dataset, &error);
    if (!values)
        return obstruct(part, error);
    BoxWalk walk;
    size_t width = values->width;
    for (values_walk(values, box, &walk); box_walk_next(&walk);) {
        progress_show("Comparing outputs with inputs", 0, 0);
        const uint8_t *bytes = values_read(values, &walk.piece, &error);
        if (!bytes)
            return obstruct(part, error);
        Box place = restate(&walk.piece, box, as);
        struct fingerprint print = fingerprint_of_array(bytes, width, place.rank, place.length);
        fingerprint_add(&digest->print, fingerprint_moved(print, width, place.rank, place.start));
        variety_add(&digest->variety, bytes, width, (size_t)box_size(&place));
    }
    return true;
}

static int64_t share_of(int64_t elements, const Dataset *dataset)
{
    return dataset->variable ? elements / VARIABLE_SHARE : elements;
}

/* Lengths are powers of two. */
static Box corner_of(const Box *box, int64_t elements)
{
    Box corner = *box;
    for (int axis = box->rank - 1; axis >= 0; axis--) {
        int64_t length = MIN(box->length[axis], elements);
        corner.length[axis] = (int64_t)1 << (g_bit_storage((gulong)length) - 1);
        elements /= corner.length[axis];
    }
    return corner;
}

Box probed_box(const Box *box, const Dataset *dataset, Depth depth)
{
    if (depth > DEPTH_CORNER)
        return *box;
    return corner_of(box, share_of(depth == DEPTH_HEAD ? HEAD_ELEMENTS : CORNER_ELEMENTS, dataset));
}

bool samples_are_all(const Dataset *dataset, int64_t elements)
{
    return elements <= SAMPLES * share_of(SAMPLE_ELEMENTS, dataset);
}

/* Samples step evenly along the first axis and scatter along the others, from the first corner to
 * the last. */
static bool add_samples(Reader *reader, Part *part, const Box *box, const Box *shape,
                        Digest *digest)
{
    Box sample = corner_of(shape, share_of(SAMPLE_ELEMENTS, part->dataset));
    for (int number = 0; number < SAMPLES; number++) {
        for (int axis = 0; axis < shape->rank; axis++) {
            int step = number == SAMPLES - 1 ? number : number * (6 * axis + 1) % (SAMPLES - 1);
            int64_t room = shape->length[axis] - sample.length[axis];
            sample.start[axis] =
                room / (SAMPLES - 1) * step + room % (SAMPLES - 1) * step / (SAMPLES - 1);
        }
        Box place = box_unsqueezed(&sample, box);
        if (!digest_add(reader, part, &place, &sample, digest))
            return false;
    }
    return true;
}

bool digest_probe(Reader *reader, Part *part, const Box *box, Depth depth, Digest *digest)
{
    Box taken = probed_box(box, part->dataset, depth);
    Box shape = box_squeezed(&taken);
    for (int axis = 0; axis < shape.rank; axis++)
        shape.start[axis] = 0;
    *digest = (Digest){0};
    if (depth == DEPTH_SAMPLES && !samples_are_all(part->dataset, box_size(box)))
        return add_samples(reader, part, box, &shape, digest);
    return digest_add(reader, part, &taken, &shape, digest);
}
