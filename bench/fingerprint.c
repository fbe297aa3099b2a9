/* The speed of fingerprinting over that of memcpy, for each kernel that the processor has. */
#include "trace/fingerprint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BYTES ((size_t)64 << 20)
#define ROUNDS 7

struct load {
    const char *name;
    size_t width;
    int64_t columns;
    int values; /* how many different ones; 0: random bytes */
};

static const struct load loads[] = {
    {"f8, rows of 4096", 8, 4096, 0}, {"f4, rows of 3", 4, 3, 0},   {"i2, rows of 500", 2, 500, 0},
    {"u1, rows of 4097", 1, 4097, 0}, {"f8, constant", 8, 4096, 1}, {"u1, two values", 1, 4096, 2},
    {"u1, rows of 30", 1, 30, 0},     {"i2, rows of 3", 2, 3, 0},   {"u1, rows of 3", 1, 3, 0},
    {"u1, rows of 1", 1, 1, 0},
};

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double speed_over_memcpy(const struct load *load, const uint8_t *values, uint8_t *copy)
{
    int64_t shape[] = {(int64_t)(BYTES / load->width) / load->columns, load->columns};
    double best_copy = 1e9, best_print = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        double began = cpu_seconds();
        memcpy(copy, values, BYTES);
        __asm__ volatile("" : : "r"(copy) : "memory");
        double copied = cpu_seconds();
        fingerprint_of_array(values, load->width, 2, shape);
        variety_add(&(struct variety){0}, values, load->width, (size_t)(shape[0] * shape[1]));
        double ended = cpu_seconds();
        best_copy = copied - began < best_copy ? copied - began : best_copy;
        best_print = ended - copied < best_print ? ended - copied : best_print;
    }
    return best_copy / best_print;
}

int main(void)
{
    uint8_t *values = malloc(2 * BYTES);
    if (!values)
        return 1;
    printf("Speed over memcpy's, on %zu MiB, best of %d\n", BYTES >> 20, ROUNDS);
    printf("%-18s %9s %9s %9s\n", "Values", "portable", "AVX2", "AVX-512");
    for (size_t index = 0; index < sizeof loads / sizeof *loads; index++) {
        const struct load *load = &loads[index];
        uint64_t state = 1;
        for (size_t at = 0; at < BYTES; at++) {
            state = state * 6364136223846793005U + 1;
            values[at] = (uint8_t)(state >> 56) & (uint8_t)(load->values - 1);
        }
        printf("%-18s", load->name);
        for (int kernel = 0; kernel < KERNEL_END; kernel++) {
            if (fingerprint_use_kernel(kernel))
                printf(" %9.2f", speed_over_memcpy(load, values, values + BYTES));
            else
                printf(" %9s", "-");
        }
        putchar('\n');
    }
    free(values);
    return 0;
}
