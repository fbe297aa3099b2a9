/* Declares tasks with dayu/task.h alone: one before HDF5 starts, one within it, one that does no
 * I/O, and one that a second thread joins. */
#include <dayu/task.h>
#include <hdf5.h>
#include <pthread.h>
#include <stdio.h>

static void create(const char *path)
{
    H5Fclose(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
}

static void *help(void *key)
{
    create("unjoined.h5");
    dayu_task_adopt((const char *)key);
    create("joined.h5");
    dayu_task_end();
    return NULL;
}

int main(void)
{
    pthread_t helper;
    dayu_task_begin("outer");
    create("first.h5");
    dayu_task_begin("inner");
    create("inner.h5");
    dayu_task_end();
    dayu_task_begin("idle");
    dayu_task_end();
    pthread_create(&helper, NULL, help, (void *)dayu_task_current());
    pthread_join(helper, NULL);
    puts(dayu_task_current() ? "traced" : "untraced");
    dayu_task_end();
    dayu_task_end();
    create("last.h5");
    return 0;
}
