#ifndef DAYU_TESTS_FUZZER_H
#define DAYU_TESTS_FUZZER_H

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline void require(bool truth)
{
    if (!truth)
        abort();
}

/* Makes a file in the fuzzer's working folder, and returns it open. */
static inline int make_file(const char *name, const uint8_t *bytes, size_t size)
{
    int descriptor = open(name, O_RDWR | O_CREAT, 0600);
    require(write(descriptor, bytes, size) == (ssize_t)size);
    require(ftruncate(descriptor, (off_t)size) == 0);
    return descriptor;
}

#endif
