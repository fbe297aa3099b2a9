#include "trace/pages.h"
#include "trace/source.h"
#include "trace/spool.h"
#include "trace/writer.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct sqlite_header {
    char magic[16];
    uint16_t page_size; /* 1 stands for 65536 */
    char unused[42];
    uint32_t user_version;
    uint32_t vacuum;
    uint32_t application_id;
    char reserved[24];
    uint32_t library_version; /* of the SQLite that last wrote the file */
};

enum trace_status trace_source_fail(const struct trace_source *source, enum trace_status status,
                                    const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(source->problem->text, sizeof source->problem->text, format, arguments);
    va_end(arguments);
    return status;
}

enum trace_status trace_source_fail_with(const struct trace_source *source, int error)
{
    return trace_source_fail(source, error == ENOMEM ? TRACE_NO_MEMORY : TRACE_UNREADABLE, "%s",
                             strerror(error));
}

enum trace_status trace_source_take_version(struct trace_source *source, uint64_t version)
{
    source->format = trace_format_of(version);
    if (source->format)
        return TRACE_OK;
    if (version == 0)
        return trace_source_fail(source, TRACE_DAMAGED, "it has no format version");
    return trace_source_fail(source, TRACE_NEWER,
                             "its format version is %" PRIu64 ", and this DaYu reads up to %d",
                             version, TRACE_FORMAT_VERSION);
}

static enum trace_status read_by_kind(struct trace_source *source)
{
    struct stat status;
    if (fstat(source->descriptor, &status) < 0 || !S_ISREG(status.st_mode))
        return trace_source_fail(source, TRACE_FOREIGN, "it is not a regular file");

    struct sqlite_header header = {0};
    ssize_t size = pread(source->descriptor, &header, sizeof header, 0);
    if (size < 0)
        return trace_source_fail_with(source, errno);
    if (size == 0)
        return trace_source_fail(source, TRACE_DAMAGED, "it is empty");
    if (!memcmp(header.magic, TRACE_SPOOL_MAGIC, strlen(TRACE_SPOOL_MAGIC)))
        return trace_read_spool(source);
    if (memcmp(header.magic, "SQLite format 3", sizeof header.magic) != 0)
        return trace_source_fail(source, TRACE_FOREIGN, "it is not a DaYu trace");
    /* SQLite would fill a partial last page with zeros. */
    off_t page_size = be16toh(header.page_size);
    if ((size_t)size < sizeof header || (page_size && status.st_size % page_size))
        return trace_source_fail(source, TRACE_DAMAGED, "it is cut short");
    if (be32toh(header.application_id) != TRACE_APPLICATION_ID)
        return trace_source_fail(source, TRACE_FOREIGN, "it is another program's database");
    enum trace_status known = trace_source_take_version(source, be32toh(header.user_version));
    /* Format 1's leaves have no tags. */
    bool is_own =
        !header.library_version && page_size == PAGE_BYTES && be32toh(header.user_version) > 1;
    return known == TRACE_OK ? trace_read_sqlite(source, is_own ? status.st_size / PAGE_BYTES : 0)
                             : known;
}

enum trace_status trace_read(const char *path, unsigned tables, trace_row_visitor *visit,
                             void *context, struct trace_problem *problem)
{
    const int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK;
    struct trace_source source = {path, open(path, flags), tables, visit, context, problem, NULL};
    char folded[PATH_MAX];
    problem->text[0] = '\0';
    if (source.descriptor < 0 && errno == ENOENT &&
        trace_spool_sibling(path, TRACE_SQLITE_SUFFIX, folded)) {
        source.path = folded;
        source.descriptor = open(folded, flags);
    }
    if (source.descriptor < 0)
        return trace_source_fail_with(&source, errno);
    enum trace_status status = read_by_kind(&source);
    close(source.descriptor);
    return status;
}
