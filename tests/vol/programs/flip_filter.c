/* A filter plugin that inverts every bit. */
#include <H5PLextern.h>

static size_t flip(unsigned flags, size_t count, const unsigned options[], size_t size,
                   size_t *room, void **buffer)
{
    (void)flags, (void)count, (void)options, (void)room;
    unsigned char *bytes = *buffer;
    for (size_t i = 0; i < size; i++)
        bytes[i] = ~bytes[i];
    return size;
}

H5PL_type_t H5PLget_plugin_type(void)
{
    return H5PL_TYPE_FILTER;
}

const void *H5PLget_plugin_info(void)
{
    static const H5Z_class2_t class = {H5Z_CLASS_T_VERS, 300, 1, 1, "flip", NULL, NULL, flip};
    return &class;
}
