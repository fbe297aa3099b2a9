/* The recorder's own calls to the system. They are raw, so that the plain-file tracer does not see
 * them and no thread is cancelled in them. */
#ifndef DAYU_RECORD_SYSTEM_H
#define DAYU_RECORD_SYSTEM_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

/* These return -1 and set errno, as their namesakes do. */
int system_open(const char *path, int flags);
int system_close(int descriptor);
int system_rename(const char *from, const char *to);
int system_unlink(const char *path);
long system_read_at(int descriptor, void *bytes, size_t size, uint64_t offset);
int system_write_at(int descriptor, const void *bytes, size_t size, uint64_t offset);
int system_make_folders(const char *path);

/* Maps `size` bytes of a file, or of zeros if `descriptor` is -1, at `address` unless that is NULL.
 * Returns NULL on failure. */
void *system_map(void *address, size_t size, int descriptor, uint64_t offset);

/* Reads the start of a file and adds a NUL. Returns its length, which is 0 on failure. */
size_t system_read_text(const char *path, char *text, size_t capacity);

/* With signals blocked, takes back the signal that came with this errno of a write. */
void system_discard_signal(int error);

int64_t system_clock(clockid_t clock);
uint64_t system_random(void);

#define SYSTEM_HASH_SEED 0xcbf29ce484222325
uint64_t system_hash(uint64_t hash, const void *bytes, size_t size);

/* The one lock, for all that is rare. It nests, keeps errno, and holds signals back, so that a
 * handler that does I/O never finds the recorder half way. */
struct system_guard {
    sigset_t signals;
    int error;
};

void system_lock(struct system_guard *guard);
void system_unlock(const struct system_guard *guard);
void system_reset_lock_after_fork(void);

#endif
