/* Moves bytes in the way that its argument names. "in" holds 10,000 bytes, as 1,000 lines. */
#define _GNU_SOURCE
#include <aio.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wchar.h>

#define CHECK(condition) ((condition) ? (void)0 : (perror(#condition), exit(1)))

static char buffer[10000];
static volatile size_t hundred = 100; /* so that fortified calls stay calls */
static int in, out;

static void open_both(void)
{
    in = open("in", O_RDONLY);
    out = creat("out", 0644);
    CHECK(in >= 0 && out >= 0);
}

static void sequential(void)
{
    open_both();
    CHECK(read(in, buffer, hundred) == 100 && lseek(in, 500, SEEK_SET) == 500);
    CHECK(read(in, buffer, hundred) == 100 && write(out, buffer, 30) == 30);
    CHECK(dprintf(out, "%d", 12345) == 5);
}

static void positional(void)
{
    struct iovec parts[] = {{buffer, 10}, {buffer, 20}};
    open_both();
    CHECK(pread(in, buffer, hundred, 9950) == 50 && pwrite(out, buffer, 10, 1000) == 10);
    CHECK(readv(in, parts, 2) == 30 && preadv(in, parts, 2, 200) == 30);
    CHECK(preadv2(in, parts, 2, -1, 0) == 30 && writev(out, parts, 2) == 30);
    CHECK(pwritev(out, parts, 2, 100) == 30 && pwritev2(out, parts, 2, 300, 0) == 30);
}

static void asynchronous(void)
{
    open_both();
    struct aiocb request = {.aio_fildes = in, .aio_buf = buffer, .aio_nbytes = 9, .aio_offset = 70};
    CHECK(aio_read(&request) == 0);
    CHECK(aio_suspend((const struct aiocb *[]){&request}, 1, NULL) == 0);
}

static void duplicates(void)
{
    open_both();
    int copy = dup(in), high = fcntl(in, F_DUPFD, 300), ends[2];
    CHECK(close(in) == 0 && read(copy, buffer, 10) == 10 && read(high, buffer, 10) == 10);
    CHECK(dup2(out, copy) == copy && write(copy, buffer, 7) == 7);
    closefrom(3);
    CHECK(pipe(ends) == 0 && write(ends[1], buffer, 99) == 99 && read(ends[0], buffer, 99) == 99);
}

static void appending(void)
{
    int log = open("in", O_WRONLY | O_APPEND);
    CHECK(write(log, buffer, 10) == 10);
    FILE *file = fopen("in", "a");
    CHECK(fputs("12345", file) >= 0 && fclose(file) == 0);
}

static void kernel_copies(void)
{
    off_t offset = 1000;
    int ends[2];
    open_both();
    CHECK(copy_file_range(in, NULL, out, NULL, 100, 0) == 100);
    CHECK(sendfile(out, in, &offset, 50) == 50 && pipe(ends) == 0);
    CHECK(splice(in, NULL, ends[1], NULL, 20, 0) == 20);
    CHECK(splice(ends[0], NULL, out, NULL, 20, 0) == 20);
}

static void mapped(void)
{
    in = open("in", O_RDONLY);
    out = open("out", O_RDWR | O_CREAT, 0644);
    CHECK(mmap(NULL, 1 << 20, PROT_READ, MAP_PRIVATE, in, 4096) != MAP_FAILED);
    CHECK(ftruncate(out, 200) == 0);
    CHECK(mmap(NULL, 200, PROT_READ | PROT_WRITE, MAP_SHARED, out, 0) != MAP_FAILED);
}

static void raw_calls(void)
{
    open_both();
    CHECK(syscall(SYS_copy_file_range, in, NULL, out, NULL, 100L, 0L) == 100);
    CHECK(syscall(SYS_pread64, in, buffer, 10L, 500L) == 10);
    CHECK(syscall(SYS_write, out, buffer, 10L) == 10);
    CHECK(syscall(SYS_read, -1, buffer, 1L) == -1 && errno == EBADF);
}

static void widened(void)
{
    in = open("in", O_RDONLY);
    out = open("out", O_RDWR | O_CREAT, 0644);
    void *input = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE, in, 0);
    CHECK(mremap(input, 4096, 1 << 20, MREMAP_MAYMOVE) != MAP_FAILED && ftruncate(out, 9000) == 0);
    char *output = mmap(NULL, 9000, PROT_NONE, MAP_SHARED, out, 0);
    CHECK(close(out) == 0 && mprotect(output + 4096, 4096, PROT_WRITE) == 0);

    /* These addresses are no longer the file's. */
    CHECK(munmap(output, 9000) == 0);
    CHECK(mmap(output, 4096, PROT_NONE, MAP_ANONYMOUS | MAP_SHARED, -1, 0) != MAP_FAILED);
    mprotect(output, 4096, PROT_WRITE);
}

static void wide(void)
{
    FILE *input = fopen("in", "r"), *output = fopen("out", "w");
    wchar_t line[16];
    while (fgetws(line, 16, input))
        CHECK(fwprintf(output, L"%ls", line) == 10);
    CHECK(fclose(input) == 0);
}

static void formatted(void)
{
    FILE *input = fopen("in", "r"), *output = fopen("out", "w");
    char word[16];
    CHECK(fgets(buffer, 100, input) && getc(input) != EOF && fscanf(input, "%4s", word) == 1);
    for (int i = 0; i < 2000; i++)
        fprintf(output, "%4d\n", i);
    /* Neither is closed. */
}

static void blocks(void)
{
    FILE *input = fopen("in", "r"), *output = fopen("out", "w");
    CHECK(fread(buffer, 1, hundred, input) == 100 && fseek(input, 5000, SEEK_SET) == 0);
    CHECK(fread_unlocked(buffer, 1, 45 * hundred, input) == 4500);
    CHECK(fwrite(buffer, 1, 9000, output) == 9000 && fseek(output, 20000, SEEK_SET) == 0);
    CHECK(fwrite_unlocked(buffer, 1, hundred, output) == 100);
    CHECK(fclose(input) == 0 && fclose(output) == 0);
}

static void update(void)
{
    FILE *file = fopen("in", "r+");
    while (fgets(buffer, 100, file))
        continue;
    CHECK(fputs("more", file) >= 0 && fclose(file) == 0);
}

static void reopened(void)
{
    CHECK(freopen("out", "w", stdout) && puts("hello") >= 0);
}

static void forked(void)
{
    FILE *input = fopen("in", "r");
    open_both();
    CHECK(fgets(buffer, 100, input) && write(out, buffer, 10) == 10);
    if (fork() == 0)
        _exit(write(out, buffer, 5) != 5);
    CHECK(wait(NULL) > 0 && write(out, buffer, 1) == 1);
}

static void vforked(void)
{
    open_both();
    /* NOLINTBEGIN(clang-analyzer-unix.Vfork,bugprone-unsafe-functions): shells do this */
    if (vfork() == 0) {
        dup2(out, STDOUT_FILENO);
        close(in);
        close(out);
        execlp("echo", "echo", "four", NULL);
        _exit(1);
    }
    /* NOLINTEND(clang-analyzer-unix.Vfork,bugprone-unsafe-functions) */
    CHECK(wait(NULL) > 0 && read(in, buffer, 10) == 10 && write(out, buffer, 3) == 3);
}

static void failed_exec(void)
{
    open_both();
    CHECK(write(out, buffer, 3) == 3 && execl("/absent", "absent", NULL) < 0 && errno == ENOENT);
    errno = EDOM;
    CHECK(write(out, buffer, 3) == 3 && errno == EDOM);
}

static void *read_share(void *first)
{
    char line[10];
    for (long at = (long)first; at < 10000; at += 40)
        CHECK(pread(in, line, 10, at) == 10);
    return NULL;
}

static void threads(void)
{
    pthread_t readers[4];
    in = dup(open("in", O_RDONLY));
    for (long i = 0; i < 4; i++)
        pthread_create(&readers[i], NULL, read_share, (void *)(i * 10));
    for (int i = 0; i < 4; i++)
        pthread_join(readers[i], NULL);
}

static void on_alarm(int number)
{
    (void)number;
    close(open("in", O_RDONLY));
}

static void interrupted(void)
{
    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    open_both();
    for (int i = 0; i < 20000; i++)
        CHECK(write(out, buffer, 1 + i % 2) > 0);
    signal(SIGALRM, SIG_IGN);
}

int main(int argc, char **argv)
{
#define WAY(name)                                                                                  \
    {                                                                                              \
#name, name                                                                                \
    }
    const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {WAY(sequential),    WAY(positional), WAY(asynchronous), WAY(duplicates),
                WAY(appending),     WAY(mapped),     WAY(formatted),    WAY(blocks),
                WAY(kernel_copies), WAY(update),     WAY(reopened),     WAY(forked),
                WAY(failed_exec),   WAY(vforked),    WAY(threads),      WAY(interrupted),
                WAY(raw_calls),     WAY(widened),    WAY(wide)};

    for (size_t i = 0; argc == 2 && i < sizeof ways / sizeof *ways; i++) {
        if (strcmp(argv[1], ways[i].name) == 0) {
            ways[i].run();
            return 0;
        }
    }
    return 2;
}
