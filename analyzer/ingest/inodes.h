/* Recognises a file that turns up under another name, after a move that nobody traced. */
#ifndef DAYU_INGEST_INODES_H
#define DAYU_INGEST_INODES_H

#include "model/workflow.h"

typedef GHashTable Inodes;

Inodes *inodes_new(void);

/* Remembers the opening's file by its inode's birth, and by `stamp`. */
void inodes_remember(Inodes *inodes, const Opening *opening, Stamp stamp);

/* The file that surely has the opening's inode, or NULL. `host` is the opening's File.host. */
File *inodes_find(Inodes *inodes, const Opening *opening, const char *host);

/* The file of which the opening reads a copy that kept its name, size and time, as `mv` to another
 * file system and `rsync -a` make; or NULL. */
File *inodes_find_original(Inodes *inodes, const Opening *opening);

/* Marks the outputs whose size and time a later input has: it may be their copy under another name,
 * or that of any of several. */
void inodes_find_copied(const GPtrArray *files);

#endif
