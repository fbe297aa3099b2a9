#include "formats/flat.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct {
    Values values;
    Flat flat;
    int descriptor;
} FlatValues;

static int64_t offset_of(const Flat *flat, const Box *box, const int64_t *place)
{
    int64_t element = 0;
    for (int axis = flat->stride ? 1 : 0; axis < box->rank; axis++)
        element = element * flat->extent.length[axis] + box->start[axis] + place[axis];
    return flat->offset + element * flat->element_size +
           (flat->stride ? (box->start[0] + place[0]) * flat->stride : 0);
}

static bool read_box(Values *values, const Box *box, uint8_t *out, GError **error)
{
    const FlatValues *own = (FlatValues *)values;
    const Flat *flat = &own->flat;
    int64_t place[TRACE_MAX_RANK] = {0}, size = flat->element_size;

    /* One read takes in all the axes from `outer` on. */
    int outer = box->rank;
    for (bool whole = true; whole && outer > (flat->stride ? 1 : 0);) {
        size *= box->length[--outer];
        whole = box->length[outer] == flat->extent.length[outer];
    }
    do {
        if (pread(own->descriptor, out, (size_t)size, offset_of(flat, box, place)) != size) {
            g_set_error(error, DAYU_ERROR, 0, "could not be read: its file is cut short");
            return false;
        }
        values_swap(out, (size_t)size, flat->swapped ? values->width : 1);
        out += size;
    } while (place_advance(place, box->length, outer));
    return true;
}

static void release(Values *values)
{
    close(((FlatValues *)values)->descriptor);
}

Values *flat_values_open(const char *path, const Flat *flat, GError **error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        g_set_error(error, DAYU_ERROR, 0, "could not be opened");
        return NULL;
    }
    Values *values = values_new(sizeof(FlatValues), read_box, release);
    ((FlatValues *)values)->flat = *flat;
    ((FlatValues *)values)->descriptor = descriptor;
    values->width = (size_t)flat->element_size;
    values->extent = flat->extent;
    values->max_elements = VALUES_READ_BYTES / flat->element_size;
    return values;
}
