#include "netcdf_calls.h"

#include "descriptor.h"
#include "paths.h"
#include "record/runs.h"
#include "trace/netcdf3.h"

#include <stdlib.h>
#include <string.h>

/* An ncid is a place in netCDF's list of open files, shifted. Calls on one file never overlap. */
enum { ID_SHIFT = 16, MAX_FILES = 1 << 16, MAX_NAME = 256 };

struct variable {
    int32_t row; /* of the dataset; 0: none yet */
    unsigned epoch;
    int rank, type;
    struct dayu_operations operations;
};

struct file {
    struct descriptor *descriptor; /* NULL: its calls are not recorded */
    struct variable **variables;
    int capacity;
};

static struct file *files[MAX_FILES];

static bool has_no_descriptor(int id)
{
    enum { DISKLESS = 0x8, MMAP = 0x10, INMEMORY = 0x8000 }; /* netCDF's NC_ flags */
    int format, mode;
    return netcdf.inq_format_extended(id, &format, &mode) || (mode & (DISKLESS | MMAP | INMEMORY));
}

/* The descriptor that was opened by the file's path. If there are several, none is chosen, and all
 * go on waiting, so that none is ever taken for another's. */
static struct descriptor *take_descriptor(int id)
{
    SCOPED_PATH path = dayu_record_borrow_path();
    struct descriptor *found = NULL;
    size_t length = 0;
    int count = 0;

    if (!path || has_no_descriptor(id) || netcdf.inq_path(id, &length, NULL) ||
        length >= PATH_MAX || netcdf.inq_path(id, NULL, path))
        return NULL;
    uint64_t hash = path_hash(path);
    for (struct descriptor *each = descriptor_next(0); each;
         each = descriptor_next(each->number + 1)) {
        if (each->awaits_netcdf && each->given_path_hash == hash) {
            found = each;
            count++;
        }
    }
    if (count != 1)
        return NULL;
    found->awaits_netcdf = false;
    return found;
}

static struct file *file_of(int id)
{
    struct file **file = &files[(unsigned)id >> ID_SHIFT];
    if (!*file) {
        struct descriptor *descriptor = take_descriptor(id);
        *file = calloc(1, sizeof **file);
        if (*file && descriptor) {
            (*file)->descriptor = descriptor;
            descriptor_add_mode(descriptor, TRACE_MODE_CALLS);
        }
    }
    return *file;
}

void netcdf_forget_file(int id)
{
    /* Finding it marks the opening of a file whose values were never touched. */
    struct file *file = file_of(id);
    for (int i = 0; file && i < file->capacity; i++)
        free(file->variables[i]);
    if (file)
        free(file->variables);
    free(file);
    files[(unsigned)id >> ID_SHIFT] = NULL;
}

static struct variable *variable_of(struct file *file, int id)
{
    if (id >= file->capacity) {
        int capacity = 2 * id + 8;
        struct variable **more = reallocarray(file->variables, capacity, sizeof *more);
        if (!more)
            return NULL;
        memset(more + file->capacity, 0, (capacity - file->capacity) * sizeof *more);
        file->variables = more;
        file->capacity = capacity;
    }
    if (!file->variables[id])
        file->variables[id] = calloc(1, sizeof(struct variable));
    return file->variables[id];
}

static bool describe(struct file *file, struct variable *variable, const struct netcdf_call *call)
{
    const struct trace_file *opening = descriptor_row(file->descriptor);
    char name[MAX_NAME + 2] = "/";
    int dimensions[TRACE_MAX_RANK];
    int64_t shape[TRACE_MAX_RANK];

    if (!opening ||
        netcdf.inq_var(call->file, call->variable, NULL, NULL, &variable->rank, NULL, NULL) ||
        variable->rank > TRACE_MAX_RANK ||
        netcdf.inq_var(call->file, call->variable, name + 1, &variable->type, NULL, dimensions,
                       NULL))
        return false;
    for (int axis = 0; axis < variable->rank; axis++) {
        size_t length = 0;
        netcdf.inq_dimlen(call->file, dimensions[axis], &length);
        shape[axis] = (int64_t)length;
    }
    char text[TRACE_MAX_SLAB_TEXT / 4];
    trace_shape_format(text, variable->rank, shape);

    struct netcdf3_type type = netcdf3_type(variable->type);
    struct trace_dataset *row =
        dayu_record_append(TRACE_DATASET, &(struct trace_dataset){
                                              .name = name,
                                              .type = type.name + (type.size == 1),
                                              .shape = text,
                                              .token = call->variable + 1,
                                              .opened = call->began,
                                              .task = dayu_record_task(),
                                              .stack = dayu_record_stack(),
                                              .file = opening->id,
                                              .element_size = type.size,
                                              .layout = TRACE_LAYOUT_CONTIGUOUS,
                                              .flags = variable->row ? TRACE_DATASET_INHERITED : 0,
                                          });
    variable->row = row ? row->id : 0;
    variable->epoch = dayu_record_epoch;
    dayu_record_settle(row, variable->epoch);
    return variable->row;
}

/* Returns the number of elements. */
static int64_t find_slab(const struct netcdf_call *call, int rank, struct trace_slab *slab)
{
    int64_t elements = 1;
    slab->rank = rank;
    for (int axis = 0; axis < rank; axis++) {
        int64_t start = call->start ? (int64_t)call->start[axis] : 0;
        int64_t count = (int64_t)call->count[axis];
        int64_t stride = call->stride ? call->stride[axis] : 1;
        slab->spans[axis] = stride > 1 && count > 1 ? (struct trace_span){start, count, stride, 1}
                                                    : (struct trace_span){start, 1, 1, count};
        elements *= count;
    }
    return elements;
}

/* Values that were converted, or that are not one box, get no fingerprint. */
static void take_content(const struct netcdf_call *call, const struct variable *variable,
                         const struct trace_slab *slab, struct trace_operation *operation,
                         struct variety *variety)
{
    size_t width = (size_t)netcdf3_type(variable->type).size;
    int64_t start[TRACE_MAX_RANK], lengths[TRACE_MAX_RANK];

    if (call->memory_type && call->memory_type != variable->type)
        return;
    for (int axis = 0; axis < slab->rank; axis++) {
        if (slab->spans[axis].count > 1)
            return;
        start[axis] = slab->spans[axis].start;
        lengths[axis] = slab->spans[axis].block;
    }
    struct fingerprint print = fingerprint_moved(
        fingerprint_of_array(call->values, width, slab->rank, lengths), width, slab->rank, start);
    variety_add(variety, call->values, width, (size_t)operation->bytes / width);
    operation->content_sum = (int64_t)print.sum;
    operation->content_weighted = (int64_t)print.weighted;
    operation->content_kind =
        fingerprint_kind(width, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__, variety->count);
}

static bool has_row(struct file *file, struct variable *variable, const struct netcdf_call *call)
{
    return variable && ((variable->row && variable->epoch == dayu_record_epoch) ||
                        describe(file, variable, call));
}

void netcdf_record_call(const struct netcdf_call *call)
{
    int64_t busy = dayu_record_now() - call->began;
    struct file *file = file_of(call->file);
    if (!file || !file->descriptor || !descriptor_row(file->descriptor))
        return;
    struct variable *variable = variable_of(file, call->variable);
    /* netCDF fills in the counts before it dispatches a call. */
    if (!has_row(file, variable, call) || (variable->rank > 0 && !call->count)) {
        dayu_record_fault(DAYU_FAULT_LOSSY, "a call to netCDF could not be recorded");
        return;
    }

    struct trace_slab slab;
    struct variety variety = {0};
    struct trace_operation operation = {
        .time = call->began,
        .busy = busy,
        .bytes = find_slab(call, variable->rank, &slab) * netcdf3_type(variable->type).size,
        .dataset = variable->row,
        .action = call->action,
    };
    if (operation.bytes == 0)
        return;
    if (netcdf.options->content)
        take_content(call, variable, &slab, &operation, &variety);
    dayu_record_operation(&variable->operations, &operation, &slab, &variety);
}
