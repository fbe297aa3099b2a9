/* Any other file: one dataset of bytes. */
#include "formats/formats.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct {
    Values values;
    int descriptor;
} Bytes;

static bool read_box(Values *values, const Box *box, uint8_t *out, GError **error)
{
    bool whole = pread(((Bytes *)values)->descriptor, out, (size_t)box->length[0], box->start[0]) ==
                 box->length[0];
    if (!whole)
        g_set_error(error, DAYU_ERROR, 0, "could not be read");
    return whole;
}

static void release(Values *values)
{
    close(((Bytes *)values)->descriptor);
}

static Values *open_values(const Dataset *dataset, GError **error)
{
    int descriptor = open(dataset->file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        g_set_error(error, DAYU_ERROR, 0, "could not be opened");
        return NULL;
    }
    Values *values = values_new(sizeof(Bytes), read_box, release);
    ((Bytes *)values)->descriptor = descriptor;
    values->width = 1;
    values->extent = (Box){.rank = 1, .length = {dataset->file->stamp.size}};
    values->max_elements = VALUES_READ_BYTES;
    return values;
}

const Format plain_format = {.name = "plain", .open_values = open_values};
