/* The paths that are in use at one moment of a replay: files' within a host, datasets' within a
 * file. Unlike a hash table, it finds everything below a folder or group. */
#ifndef DAYU_INGEST_NAMES_H
#define DAYU_INGEST_NAMES_H

#include "base/base.h"

typedef struct {
    guint scope;
    const char *path;
    void *holder;
} Name;

typedef GTree Names;

Names *names_new(void);
void *names_get(Names *names, guint scope, const char *path);

/* `path` must outlive the names. A NULL holder removes it. */
void names_set(Names *names, guint scope, const char *path, void *holder);

/* Removes `path` and every name below it, and returns them as an array of Name. */
GArray *names_take_subtree(Names *names, guint scope, const char *path);

/* What a name of a subtree is called once the subtree has moved. The caller frees it. */
char *name_after_move(const Name *name, const char *from, const char *to);

#endif
