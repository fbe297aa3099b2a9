#include "mpio.h"

#include "hdf5/internals.h"
#include "trace/hot.h"

static void on_system_call(struct dayu_watch *watch, struct trace_request *request)
{
    struct mpio_call *call = (struct mpio_call *)watch;
    if (!call->file->handle) /* it is being opened */
        return;
    request->kind = call->kind;
    request->level = TRACE_LEVEL_PHYSICAL;
    request->count = 1;
    owner_record(call->files, call->file, request, NULL);
}

HOT_CODE bool mpio_note_request(const struct files *files, const struct open_file *file,
                                enum trace_action action, H5FD_mem_t type)
{
    /* Asked at other times than the driver asks, HDF5 might settle on the mode too early. */
    if (!file || file->kind != DRIVER_MPI || (action == TRACE_READ && type != H5FD_MEM_DRAW))
        return false;
    bool uses_view = hdf5_uses_file_view(files->hdf5);
    if (type == H5FD_MEM_DRAW && files->activity) {
        /* Later requests may come from public calls of the driver's, each with a context. */
        if (!files->activity->transfer)
            files->activity->has_own_list = !hdf5_has_default_list(files->hdf5);
        files->activity->transfer |= uses_view && hdf5_moves_collectively(files->hdf5)
                                         ? TRACE_TRANSFER_COLLECTIVE
                                         : TRACE_TRANSFER_INDEPENDENT;
    }
    return uses_view;
}

HOT_CODE void mpio_call_begin(struct mpio_call *call, struct files *files, struct open_file *file,
                              enum trace_request_kind kind)
{
    call->file = NULL;
    if (!file || file->kind != DRIVER_MPI || file->has_no_witness)
        return;
    *call = (struct mpio_call){{.path = file->path, .seen = on_system_call}, files, file, kind};
    dayu_record_set_watch(&call->watch);
}

HOT_CODE void mpio_call_expect(struct mpio_call *call, enum trace_action action, haddr_t address,
                               size_t size, int64_t began)
{
    if (call->file->mpi & TRACE_MPI_PHYSICAL)
        call->watch.expected =
            (struct dayu_expected){(int64_t)address, (int64_t)size, began, action, false};
}

HOT_CODE void mpio_call_end(struct mpio_call *call)
{
    if (!call->file)
        return;
    dayu_record_set_watch(NULL);
    if (call->watch.found && !call->file->handle)
        call->file->mpi |= TRACE_MPI_PHYSICAL;
}

static int ask(const struct open_file *file, uint64_t question)
{
    int number = -1;
    void *answer = &number;
    if (!file->driver->ctl || file->driver->ctl(file->handle, question, 0, NULL, &answer) < 0)
        return -1;
    return number;
}

void mpio_examine(const struct files *files, struct open_file *file, hid_t access_list)
{
    int ranks = ask(file, H5FD_CTL_GET_MPI_SIZE_OPCODE);
    file->rank = ask(file, H5FD_CTL_GET_MPI_RANK_OPCODE);
    file->ranks = ranks > 0 ? ranks : 0;
    file->mpi |= hdf5_collective_metadata(files->hdf5, access_list);

    struct trace_process *process = dayu_record_process();
    file->has_no_witness = !process || !process->plain_files;

    /* For launchers that the recorder does not know. The file's communicator may be a subset. */
    if (process && process->rank < 0)
        process->rank = file->rank;
    if (process && process->ranks < ranks)
        process->ranks = ranks;
}

HOT_CODE int32_t mpio_transfer(const struct files *files, const struct activity *activity)
{
    if (!activity->file || activity->file->kind != DRIVER_MPI)
        return 0;
    if (activity->transfer && !activity->has_own_list)
        return activity->transfer;
    int32_t transfer = hdf5_transfer_outcome(files->hdf5) | activity->transfer;
    if (transfer & (TRACE_TRANSFER_COLLECTIVE | TRACE_TRANSFER_INDEPENDENT))
        return transfer;
    /* It made no request: the rank selected nothing, or the values were in memory. */
    return transfer | (transfer == TRACE_TRANSFER_ASKED ? TRACE_TRANSFER_COLLECTIVE
                                                        : TRACE_TRANSFER_INDEPENDENT);
}
