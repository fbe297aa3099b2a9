#include "signature.h"

#include "document.h"
#include "netcdf.h"
#include "trace/netcdf3.h"

#include <string.h>

void signature_look(struct descriptor *descriptor, const struct trace_request *request,
                    const void *bytes, const void *caller)
{
    int64_t offset = request->offset;

    /* HDF5's follows a user block, whose size is a power of two. */
    if (offset < 0 || (offset & (offset - 1)) || request->size < TRACE_HDF5_SIGNATURE_BYTES ||
        (descriptor->mode & (TRACE_MODE_HDF5 | TRACE_MODE_NETCDF3)))
        return;
    if (offset % TRACE_HDF5_LEAST_USER_BLOCK == 0 &&
        memcmp(bytes, TRACE_HDF5_SIGNATURE, TRACE_HDF5_SIGNATURE_BYTES) == 0) {
        descriptor_add_mode(descriptor, TRACE_MODE_HDF5);
    } else if (offset == 0 && netcdf3_has_signature(bytes)) {
        descriptor_add_mode(descriptor, TRACE_MODE_NETCDF3);
        if (request->action == TRACE_READ)
            document_record_header(descriptor, descriptor_row(descriptor), false);
        descriptor->awaits_netcdf = netcdf_watch(caller, request->action);
    }
}
