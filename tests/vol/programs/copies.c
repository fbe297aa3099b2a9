/* Loads each libhdf5 that it is given privately, as Python does its wheels', and uses all of them
 * at once from a thread each. Copy N writes the rows of copyN.h5. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define ROWS 500
#define MOST_COPIES 4

typedef int64_t id;

struct copy {
    void *library;
    int number;
    pthread_t thread;
};

static void *symbol(const struct copy *copy, const char *name)
{
    void *found = dlsym(copy->library, name);
    if (!found)
        exit(2);
    return found;
}

static void *write_rows(void *data)
{
    const struct copy *copy = data;
    int (*start)(void) = symbol(copy, "H5open");
    id (*create_file)(const char *, unsigned, id, id) = symbol(copy, "H5Fcreate");
    id (*create_space)(int, const uint64_t *, void *) = symbol(copy, "H5Screate_simple");
    id (*create)(id, const char *, id, id, id, id, id) = symbol(copy, "H5Dcreate2");
    int (*pick)(id, int, size_t, const uint64_t *) = symbol(copy, "H5Sselect_elements");
    int (*store)(id, id, id, id, id, const void *) = symbol(copy, "H5Dwrite");
    start();

    char name[32];
    snprintf(name, sizeof name, "copy%d.h5", copy->number);
    id type = *(id *)symbol(copy, "H5T_NATIVE_UINT64_g");
    id space = create_space(1, (uint64_t[]){ROWS}, NULL);
    id one = create_space(1, (uint64_t[]){1}, NULL);
    id dataset = create(create_file(name, 2, 0, 0), "x", type, space, 0, 0, 0);
    for (uint64_t row = 0; row < ROWS; row++)
        if (pick(space, 0, 1, &row) < 0 || store(dataset, type, one, space, 0, &row) < 0)
            exit(1);
    return NULL;
}

int main(int argc, char **argv)
{
    struct copy copies[MOST_COPIES];
    int count = argc - 1 < MOST_COPIES ? argc - 1 : MOST_COPIES;
    for (int i = 0; i < count; i++) {
        copies[i] = (struct copy){.library = dlopen(argv[i + 1], RTLD_LAZY), .number = i};
        if (!copies[i].library) {
            fprintf(stderr, "%s\n", dlerror());
            return 2;
        }
    }
    for (int i = 0; i < count; i++)
        pthread_create(&copies[i].thread, NULL, write_rows, &copies[i]);
    for (int i = 0; i < count; i++)
        pthread_join(copies[i].thread, NULL);
    return 0;
}
