/* CMocka, and a scratch file for each test in its state. */
#ifndef DAYU_TESTS_SCRATCH_H
#define DAYU_TESTS_SCRATCH_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <unistd.h>

struct scratch {
    char path[64];
    int descriptor;
};

static int make_scratch(void **state)
{
    static struct scratch scratch;
    scratch = (struct scratch){.path = "/tmp/dayu ?#%41-XXXXXX"};
    scratch.descriptor = mkstemp(scratch.path);
    *state = &scratch;
    return scratch.descriptor < 0;
}

static int remove_scratch(void **state)
{
    const struct scratch *scratch = *state;
    unlink(scratch->path);
    return close(scratch->descriptor);
}

#define WITH_SCRATCH(test) cmocka_unit_test_setup_teardown(test, make_scratch, remove_scratch)

#endif
