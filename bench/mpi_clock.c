/* Linked into the parallel loads. At exit each rank prints "cpu RANK ALL OUTSIDE": the nanoseconds
 * that it computed since MPI_Init, and those outside MPI. Waiting for other ranks is far noisier
 * than a tracer is slow, and it happens inside. */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

static long long began, inside;
static int rank;

static long long cpu_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int MPI_Init(int *argc, char ***argv)
{
    int result = PMPI_Init(argc, argv);
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    began = cpu_time();
    return result;
}

/* It runs after the exit handlers, in which a tracer writes its results. */
__attribute__((destructor)) static void print_times(void)
{
    long long all = cpu_time() - began;
    printf("cpu %d %lld %lld\n", rank, all, all - inside);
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
TIMED(Barrier, (MPI_Comm comm), comm)
TIMED(Bcast, (void *buf, int count, MPI_Datatype datatype, int root, MPI_Comm comm), buf, count,
      datatype, root, comm)
TIMED(Comm_dup, (MPI_Comm comm, MPI_Comm *newcomm), comm, newcomm)
TIMED(Comm_free, (MPI_Comm * comm), comm)
TIMED(File_open, (MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh),
      comm, filename, amode, info, fh)
TIMED(File_close, (MPI_File * fh), fh)
TIMED(File_sync, (MPI_File fh), fh)
TIMED(File_set_size, (MPI_File fh, MPI_Offset size), fh, size)
TIMED(File_read_at,
      (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype,
       MPI_Status *status),
      fh, offset, buf, count, datatype, status)
TIMED(File_write_at,
      (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,
       MPI_Status *status),
      fh, offset, buf, count, datatype, status)
