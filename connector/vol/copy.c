/* H5Ocopy moves values with no read or write to observe. What arrived tells what was copied,
 * whatever the options for depth and links were. */
#include "dataset.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct end {
    void *object;
    H5I_type_t type;
    const char *name;
};

struct copy {
    struct connector *connector;
    struct end from, to;
    hid_t list;
    int64_t time, busy; /* of the next dataset: they take equal turns */
    int64_t payload;    /* shared by the variable-length datasets, by their elements */
    int64_t datasets, variable_elements;
    struct table targets; /* their tokens, by their sources' */
    int64_t last_target;
};

/* The dataset `member` below one end. Give it to close_member. */
static struct dataset *open_member(const struct copy *copy, const struct end *end,
                                   const char *member)
{
    struct connector *connector = copy->connector;
    char *name;
    bool is_top = strcmp(member, ".") == 0;
    if (asprintf(&name, is_top ? "%s" : "%s/%s", end->name, member) < 0)
        return NULL;
    H5I_type_t type;
    H5VL_loc_params_t location = by_name(end->type, name);
    void *object =
        connector->under.object_cls.open(end->object, &location, &type, copy->list, NULL);
    free(name);
    if (!object) {
        answered(connector, -1);
        return NULL;
    }

    struct dataset *dataset = NULL;
    if (type == H5I_DATASET)
        dataset = dataset_new(connector, object, copy->list, PLACE_PATH);
    if (dataset)
        dataset->opened = copy->time;
    else
        object_close(connector, object, type, copy->list);
    return dataset;
}

static void close_member(const struct copy *copy, struct dataset *dataset)
{
    if (!dataset)
        return;
    if (dataset->row && dataset->epoch == dayu_record_epoch)
        dataset->row->closed = copy->time + copy->busy;
    object_close(copy->connector, dataset->object, H5I_DATASET, copy->list);
    dataset_free(copy->connector, dataset);
}

static herr_t count_member(hid_t top, const char *member, const H5O_info2_t *info, void *data)
{
    (void)top;
    struct copy *copy = data;
    if (info->type != H5O_TYPE_DATASET)
        return 0;
    copy->datasets++;
    struct dataset *source = copy->payload ? open_member(copy, &copy->from, member) : NULL;
    if (source)
        copy->variable_elements += dataset_variable_elements(copy->connector, source, copy->list);
    close_member(copy, source);
    return 0;
}

static int64_t take_payload(struct copy *copy, int64_t elements)
{
    int64_t share = copy->payload;
    if (elements < copy->variable_elements)
        share = (int64_t)((double)share * (double)elements / (double)copy->variable_elements);
    copy->payload -= share;
    copy->variable_elements -= elements;
    return share;
}

static void note_target(struct copy *copy, int64_t source, int64_t target)
{
    int64_t *noted = source && !table_get(&copy->targets, source) ? malloc(sizeof *noted) : NULL;
    copy->last_target = target;
    if (noted && table_put(&copy->targets, source, noted))
        *noted = target;
    else
        free(noted);
}

/* HDF5 tags a copy's writes with the source. */
static int64_t owner_of(const struct trace_request *row, void *data)
{
    const struct copy *copy = data;
    if (row->action == TRACE_READ)
        return row->token;
    const int64_t *target = row->token ? table_get(&copy->targets, row->token) : NULL;
    if (target)
        return *target;
    return copy->datasets == 1 ? copy->last_target : 0;
}

static void record_copy(struct copy *copy, struct dataset *source, struct dataset *target)
{
    struct connector *connector = copy->connector;
    struct trace_operation read = {.action = TRACE_READ, .route = TRACE_ROUTE_COPY};
    read.dataset = dataset_id(connector, source, copy->list);
    read.time = copy->time;
    read.busy = copy->busy / 2;

    struct trace_operation write = read;
    target->created = true;
    write.dataset = dataset_id(connector, target, copy->list);
    write.action = TRACE_WRITE;
    write.source = read.dataset;
    write.time += read.busy;
    note_target(copy, source->place.token, target->place.token);

    /* These layouts keep their values elsewhere, and only the pointers to them are copied. */
    if (!read.dataset || !write.dataset || source->layout == TRACE_LAYOUT_VIRTUAL ||
        source->layout == TRACE_LAYOUT_EXTERNAL)
        return;
    struct selection all;
    dataset_select_all(connector, source, copy->list, &all);
    read.bytes = all.elements * source->fixed_size;
    if (source->variable)
        read.bytes += take_payload(copy, all.elements);
    write.bytes = read.bytes;
    operation_record(connector, source, &read, &all);
    operation_record(connector, target, &write, &all);
}

static herr_t record_member(hid_t top, const char *member, const H5O_info2_t *info, void *data)
{
    (void)top;
    struct copy *copy = data;
    if (info->type != H5O_TYPE_DATASET)
        return 0;
    struct dataset *source = open_member(copy, &copy->from, member);
    struct dataset *target = open_member(copy, &copy->to, member);
    if (source && target)
        record_copy(copy, source, target);
    else
        dayu_record_fault(DAYU_FAULT_LOSSY, "a dataset that H5Ocopy copied could not be described");
    close_member(copy, source);
    close_member(copy, target);
    copy->time += copy->busy;
    return 0;
}

static herr_t on_copy(void *from, const H5VL_loc_params_t *from_location, const char *from_name,
                      void *to, const H5VL_loc_params_t *to_location, const char *to_name,
                      hid_t copy_list, hid_t link_list, hid_t list, void **request)
{
    struct connector *connector = CALLING_CONNECTOR();
    struct activity activity = {.holds_requests = true};
    struct activity *outer = set_activity(connector, &activity);
    int64_t began = dayu_record_now();
    herr_t status =
        connector->under.object_cls.copy(from, from_location, from_name, to, to_location, to_name,
                                         copy_list, link_list, list, request);
    set_activity(connector, outer);
    if (status < 0) {
        owner_settle(connector->files, &activity, NULL, NULL);
        return status;
    }

    int error = errno;
    struct copy copy = {
        .connector = connector,
        .from = {from, from_location->obj_type, from_name},
        .to = {to, to_location->obj_type, to_name},
        .list = list,
        .time = began,
        .busy = dayu_record_now() - began,
        .payload = activity.payload[TRACE_WRITE],
    };
    H5VL_loc_params_t arrived = by_name(copy.to.type, to_name);
    if (!object_visit(connector, to, &arrived, list, count_member, &copy))
        dayu_record_fault(DAYU_FAULT_LOSSY, "what H5Ocopy copied could not be listed");
    if (copy.datasets) {
        copy.busy /= copy.datasets;
        object_visit(connector, to, &arrived, list, record_member, &copy);
    }
    owner_settle(connector->files, &activity, owner_of, &copy);
    table_clear(&copy.targets, free);
    errno = error;
    return status;
}

void observe_copies(H5VL_class_t *class)
{
    if (class->object_cls.copy && class->object_cls.open)
        class->object_cls.copy = on_copy;
}
