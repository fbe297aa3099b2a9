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

const uint8_t *values_read(Values *values, const Box *box, GError **error)
{
    if (!box_holds(&values->extent, box)) {
        g_set_error(error, DAYU_ERROR, 0, "could not be read");
        return NULL;
    }
    g_byte_array_set_size(values->last_read, (guint)((size_t)box_size(box) * values->width));
    return values->read(values, box, values->last_read->data, error) ? values->last_read->data
                                                                     : NULL;
}
