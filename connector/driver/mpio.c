#include "mpio.h"

#include "hdf5/internals.h"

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

void mpio_call_begin(struct mpio_call *call, struct files *files, struct open_file *file,
                     enum trace_request_kind kind)
{
    call->file = NULL;
    if (!file || file->kind != DRIVER_MPI)
        return;
    if (kind == TRACE_RAW && files->activity)
        files->activity->transfer |= hdf5_moves_collectively(files->hdf5)
                                         ? TRACE_TRANSFER_COLLECTIVE
                                         : TRACE_TRANSFER_INDEPENDENT;
    if (file->has_no_witness)
        return;
    *call = (struct mpio_call){{file->path, false, on_system_call}, files, file, kind};
    dayu_record_set_watch(&call->watch);
}

void mpio_call_end(struct mpio_call *call)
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

int32_t mpio_transfer(const struct files *files, const struct activity *activity)
{
    if (!activity->file || activity->file->kind != DRIVER_MPI)
        return 0;
    int32_t transfer = hdf5_transfer_outcome(files->hdf5) | activity->transfer;
    if (transfer & (TRACE_TRANSFER_COLLECTIVE | TRACE_TRANSFER_INDEPENDENT))
        return transfer;
    /* It made no request: the rank selected nothing, or the values were in memory. */
    return transfer | (transfer == TRACE_TRANSFER_ASKED ? TRACE_TRANSFER_COLLECTIVE
                                                        : TRACE_TRANSFER_INDEPENDENT);
}
