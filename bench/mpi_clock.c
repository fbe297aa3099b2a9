/* Linked into the parallel loads. At exit each rank prints "cpu ALL OUTSIDE": the nanoseconds that
 * it computed since MPI_Init, and those outside MPI. Waiting for other ranks is far noisier than a
 * tracer is slow, and it happens inside. */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

static long long began, inside;

static long long cpu_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int MPI_Init(int *count, char ***words)
{
    int result = PMPI_Init(count, words);
    began = cpu_time();
    return result;
}

/* It runs after the exit handlers, in which a tracer writes its results. */
__attribute__((destructor)) static void print_times(void)
{
    long long all = cpu_time() - began;
    printf("cpu %lld %lld\n", all, all - inside);
}

#define TIMED(name, parameters, ...)                                                               \
    int MPI_##name parameters                                                                      \
    {                                                                                              \
        long long entered = cpu_time();                                                            \
        int result = PMPI_##name(__VA_ARGS__);                                                     \
        inside += cpu_time() - entered;                                                            \
        return result;                                                                             \
    }

TIMED(Finalize, (void))
TIMED(Barrier, (MPI_Comm ranks), ranks)
TIMED(Bcast, (void *data, int count, MPI_Datatype type, int root, MPI_Comm ranks), data, count,
      type, root, ranks)
TIMED(Comm_dup, (MPI_Comm ranks, MPI_Comm *copy), ranks, copy)
TIMED(Comm_free, (MPI_Comm * ranks), ranks)
TIMED(File_open, (MPI_Comm ranks, const char *path, int mode, MPI_Info hints, MPI_File *file),
      ranks, path, mode, hints, file)
TIMED(File_close, (MPI_File * file), file)
TIMED(File_sync, (MPI_File file), file)
TIMED(File_set_size, (MPI_File file, MPI_Offset size), file, size)
TIMED(File_read_at,
      (MPI_File file, MPI_Offset at, void *data, int count, MPI_Datatype type, MPI_Status *status),
      file, at, data, count, type, status)
TIMED(File_write_at,
      (MPI_File file, MPI_Offset at, const void *data, int count, MPI_Datatype type,
       MPI_Status *status),
      file, at, data, count, type, status)
