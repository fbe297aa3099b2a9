#include "formats/values.h"

Values *values_new(size_t size, bool (*read)(Values *, const Box *, uint8_t *, GError **),
                   void (*release)(Values *))
{
    Values *values = g_malloc0(size);
    values->read = read;
    values->release = release;
    values->last_read = g_byte_array_new();
    return values;
}

void values_close(Values *values)
{
    values->release(values);
    g_byte_array_unref(values->last_read);
    g_free(values);
}

void values_walk(const Values *values, const Box *box, BoxWalk *walk)
{
    box_walk_start(walk, box, values->chunked ? values->chunks : NULL, values->max_elements);
}

/* The usual sizes are spelled out, so that the compiler does many at once. */
static inline void reverse_units(uint8_t *bytes, size_t size, size_t unit)
{
    for (uint8_t *first = bytes; first + unit <= bytes + size; first += unit) {
        for (size_t i = 0; i < unit / 2; i++) {
            uint8_t byte = first[i];
            first[i] = first[unit - 1 - i];
            first[unit - 1 - i] = byte;
        }
    }
}

void values_swap(uint8_t *bytes, size_t size, size_t unit)
{
    if (unit == sizeof(float))
        reverse_units(bytes, size, sizeof(float));
    else if (unit == sizeof(double))
        reverse_units(bytes, size, sizeof(double));
    else if (unit > 1)
        reverse_units(bytes, size, unit);
}

const uint8_t *values_read(Values *values, const Box *box, GError **error)
{
    if (!box_holds(&values->extent, box)) {
        g_set_error(error, DAYU_ERROR, 0, "could not be read");
        return NULL;
    }
    g_byte_array_set_size(values->last_read, (guint)((size_t)box_size(box) * values->width));
    uint8_t *out = values->last_read->data;
    return values->read(values, box, out, error) ? out : NULL;
}
