/* Reads values.bin at random places, which takes a row for nearly each call, and writes nothing.
 * The number of reads that have returned is kept in NAME.count, where it survives any death.
 *
 * Usage: scatter NAME READS [COMMAND]. COMMAND is run halfway, and may kill its parent. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile long *map_count(const char *name)
{
    static long unmapped;
    char path[256];
    snprintf(path, sizeof path, "%s.count", name);
    int file = open(path, O_RDWR | O_CREAT, 0666);
    if (ftruncate(file, sizeof(long)) < 0)
        exit(2);
    long *count = mmap(NULL, sizeof(long), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return count == MAP_FAILED ? &unmapped : count;
}

int main(int count, char **words)
{
    volatile long *returned = map_count(words[1]);
    long reads = strtol(words[2], NULL, 10);
    int file = open("values.bin", O_RDONLY);
    off_t length = lseek(file, 0, SEEK_END);
    for (char value; *returned < reads; ++*returned) {
        /* NOLINTNEXTLINE(cert-env33-c): the test gives the command */
        if (count > 3 && *returned == reads / 2 && system(words[3]) != 0)
            return 1;
        if (pread(file, &value, 1, random() % length) != 1)
            return 1;
    }
    return 0;
}
