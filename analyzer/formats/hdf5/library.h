/* The analyzer's own use of HDF5: quiet, untraced, and never in a writer's way. Not thread-safe. */
#ifndef DAYU_FORMATS_HDF5_LIBRARY_H
#define DAYU_FORMATS_HDF5_LIBRARY_H

#include "region/region.h"

#include <hdf5.h>

/* An identifier of any kind, for g_auto(). */
typedef hid_t Handle;
void handle_close(Handle handle);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Handle, handle_close, H5I_INVALID_HID)

/* Opens a file to read, without locks. Call it before anything else of HDF5. */
Handle library_open_file(const char *path, GError **error);

/* Sets the error to the message and the cause of HDF5's last failure. Returns false. */
bool library_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The address of the object's header, as in traces; 0 if it is unknown. */
int64_t library_token(hid_t object);

/* Returns false for a dataspace that has no extent. */
bool library_extent(hid_t space, Box *extent);
bool library_select(hid_t space, const Box *box);

/* Whether the type or any part of it is one for which `test` holds. */
bool type_contains(hid_t type, bool (*test)(hid_t type));
bool type_is_variable(hid_t type);
bool type_is_reference(hid_t type);

#endif
