/* Tells whether a file has changed, also where its times are whole seconds. */
#ifndef DAYU_TUNE_STAMP_H
#define DAYU_TUNE_STAMP_H

#include <stdbool.h>
#include <stdint.h>

struct stamp {
    uint64_t device, inode;
    int64_t size;
    int64_t modified, changed; /* wall nanoseconds; a program can set the first, not the second */
};

/* Fails for anything but a regular file. */
bool stamp_take(int descriptor, struct stamp *stamp);
bool stamp_equal(const struct stamp *one, const struct stamp *other);

/* Two writes within one tick of the file system's clock leave the same stamp. Returns for how many
 * nanoseconds after the wall time `seen`, at which the file had this stamp, that could still
 * happen; negative if it has been impossible for so long. Only what is read later may be kept. */
int64_t stamp_unsettled_for(const struct stamp *stamp, int64_t seen, bool is_local);

#endif
