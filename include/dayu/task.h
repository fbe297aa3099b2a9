/* Lets a program split its work into tasks of its own.
 *
 *     dayu_task_begin("simulate");
 *     ...
 *     dayu_task_end();
 *
 * The header is all that a program needs: it finds DaYu when the program is traced, and does
 * nothing otherwise. With a glibc older than 2.34, link with -ldl. Define DAYU_TASK_LINKED to call
 * libdayu.so directly instead. All functions are thread-safe and keep errno. */
#ifndef DAYU_TASK_H
#define DAYU_TASK_H

#ifdef DAYU_TASK_LINKED
#define DAYU_TASK_API __attribute__((visibility("default")))
#else
#define DAYU_TASK_API static inline
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The calling thread's I/O belongs to a new task until the matching dayu_task_end. Tasks nest, and
 * tasks with one name form a stage. One that does no I/O leaves no trace. */
DAYU_TASK_API void dayu_task_begin(const char *name);

/* Undoes the thread's last dayu_task_begin or dayu_task_adopt, if there is one. */
DAYU_TASK_API void dayu_task_end(void);

/* The key of the thread's task, valid until the thread ends that task. NULL outside any. */
DAYU_TASK_API const char *dayu_task_current(void);

/* Like dayu_task_begin, but joins the task that has this key, which may come from another thread
 * or process. NULL stands for the process's own task. */
DAYU_TASK_API void dayu_task_adopt(const char *key);

#ifndef DAYU_TASK_LINKED

/* A task may begin before HDF5 has loaded the plugin, so the library is sought as HDF5 would. */
static inline void *dayu_task_load_(void)
{
    const char *connector = getenv("HDF5_VOL_CONNECTOR");
    const char *folders = getenv("HDF5_PLUGIN_PATH");
    void *library = dlopen("libdayu.so", RTLD_LAZY | RTLD_NOLOAD);
    if (library || !connector || !strstr(connector, "dayu"))
        return library;
    while (!library && folders && *folders) {
        char path[4096];
        size_t length = strcspn(folders, ":");
        int size = snprintf(path, sizeof path, "%.*s/../../libdayu.so", (int)length, folders);
        if (length && size > 0 && (size_t)size < sizeof path)
            library = dlopen(path, RTLD_LAZY);
        folders += length + (folders[length] == ':');
    }
    return library ? library : dlopen("libdayu.so", RTLD_LAZY);
}

/* Stores the address of DaYu's function, or NULL, in the function pointer at `function`. */
static inline void dayu_task_find_(const char *name, void *function)
{
    static char absent;
    static void *known;
    int error = errno;
    void *library = __atomic_load_n(&known, __ATOMIC_ACQUIRE);
    void *address = NULL;
    if (!library) {
        library = dayu_task_load_();
        if (!library) {
            library = &absent;
            dlerror();
        }
        __atomic_store_n(&known, library, __ATOMIC_RELEASE);
    }
    if (library != &absent)
        address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    errno = error;
}

DAYU_TASK_API void dayu_task_begin(const char *name)
{
    void (*begin)(const char *);
    dayu_task_find_("dayu_task_begin", (void *)&begin);
    if (begin)
        begin(name);
}

DAYU_TASK_API void dayu_task_end(void)
{
    void (*end)(void);
    dayu_task_find_("dayu_task_end", (void *)&end);
    if (end)
        end();
}

DAYU_TASK_API const char *dayu_task_current(void)
{
    const char *(*current)(void);
    dayu_task_find_("dayu_task_current", (void *)&current);
    return current ? current() : NULL;
}

DAYU_TASK_API void dayu_task_adopt(const char *key)
{
    void (*adopt)(const char *);
    dayu_task_find_("dayu_task_adopt", (void *)&adopt);
    if (adopt)
        adopt(key);
}

#endif

#ifdef __cplusplus
}
#endif

#endif
