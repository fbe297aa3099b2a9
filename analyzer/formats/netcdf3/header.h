/* A netCDF-3 header that was read and checked, and its variables as other formats' are listed. */
#ifndef DAYU_FORMATS_NETCDF3_HEADER_H
#define DAYU_FORMATS_NETCDF3_HEADER_H

#include "formats/blocks.h"
#include "trace/netcdf3.h"

typedef struct {
    struct netcdf3_header parsed;
    GBytes *bytes;
    char *path; /* resolved; NULL if it is from a trace */
    int64_t file_size, records;
} Header;

Header *header_of_file(const char *path, GError **error);

/* `text`: as the tracer kept it, of a file that had `file_size` bytes. */
Header *header_of_text(const char *text, int64_t file_size, GError **error);

void header_free(Header *header);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Header, header_free)

Box header_extent(const Header *header, const struct netcdf3_variable *variable);

/* A variable's token is its place in the header, from 1, which never changes. */
void header_visit(const Header *header, const BlockVisitor *visitor);

#endif
