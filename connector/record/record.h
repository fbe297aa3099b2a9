/* The recorder that the VOL plugin and the plain-file tracer share, so that a process has one
 * spool. Every call is thread-safe, keeps errno, and does nothing harmful once recording has
 * failed. */
#ifndef DAYU_RECORD_RECORD_H
#define DAYU_RECORD_RECORD_H

#include "trace/rows.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define DAYU_EXPORT __attribute__((visibility("default")))

struct dayu_options {
    const char *directory; /* absolute */
    const char *task;      /* from the connector string; NULL: none */
    bool content;
    bool sites;
    bool rewrite_imports;
    bool tune;
    size_t tune_memory; /* the most that tuning may hold, in bytes */
    int under_vol;
    const char *under_info; /* without its braces; NULL: none */
};

/* Turns recording on, from the environment and the text after "dayu" in HDF5_VOL_CONNECTOR. Touches
 * no file: the spool is made for the first row. May be called again. */
DAYU_EXPORT const struct dayu_options *dayu_record_start(enum trace_layer layer);

/* Applies a connector string that the program gave to HDF5 itself. */
DAYU_EXPORT void dayu_record_configure(const char *connector_string);

/* Reads an amount of memory such as "512MiB" or "1.5 gb". Returns NULL, or what is wrong with it as
 * the rest of a sentence. */
DAYU_EXPORT const char *dayu_record_read_size(const char *text, size_t *bytes);

DAYU_EXPORT int64_t dayu_record_now(void);

/* Changes in a forked child, and when the spool is folded at exit. Rows and ids from an earlier
 * epoch must not be touched again: describe the file or dataset anew, as inherited. */
DAYU_EXPORT extern unsigned dayu_record_epoch;

/* The calling thread's task row, recorded on first use, and its number. */
DAYU_EXPORT int32_t dayu_record_task(void);
DAYU_EXPORT int32_t dayu_record_thread(void);

/* The frame row that the calling thread's stack ends in; 0 if sites are off. Async-signal-safe. */
DAYU_EXPORT int32_t dayu_record_stack(void);

/* As a request's `stack`, has it taken if the request begins a run. */
enum { DAYU_STACK_WANTED = -1 };

/* Copies a row and its text into the spool, and gives it the next id if its table has ids. Returns
 * the stored row, or NULL if nothing is being recorded. An operation, request, attribute, mapping
 * or event may be folded at once, and must not be touched. The numbers of other rows may be changed
 * in place for the rest of the epoch; text members must not be read. */
DAYU_EXPORT void *dayu_record_append(enum trace_table table, const void *row);

/* Promises never to touch a stored row of `epoch` again, which lets it be folded. NULL is allowed.
 */
DAYU_EXPORT void dayu_record_settle(void *stored, unsigned epoch);

/* The stored process row, for its flags and rank; NULL if nothing is being recorded. */
DAYU_EXPORT struct trace_process *dayu_record_process(void);

/* Appends a file row. Takes path (as the program gave it, unless `is_resolved`), driver, layer,
 * mode, whole, opened and busy from `row`, and finds the rest: from `descriptor`, or by the path if
 * that is -1. */
DAYU_EXPORT struct trace_file *dayu_record_file_open(const struct trace_file *row, int descriptor,
                                                     bool is_resolved);

struct dayu_stamp {
    int64_t device, inode, birth, size, mtime; /* size -1: there is no such file */
    bool regular, unlinked;
};

/* By `descriptor`, or by `path` if that is -1. On a shared file system each may ask servers, so an
 * opening takes one as it begins and one as it ends. */
DAYU_EXPORT struct dayu_stamp dayu_record_stamp(int descriptor, const char *path);

/* As dayu_record_file_open, for a caller that has the stamp and the resolved path. */
DAYU_EXPORT struct trace_file *dayu_record_file_add(const struct trace_file *row,
                                                    const struct dayu_stamp *stamp, int descriptor);

/* Stamps a stored file row, by `descriptor` or by `path` if that is -1, and sets `closed`. */
DAYU_EXPORT void dayu_record_file_close(struct trace_file *stored, int descriptor,
                                        const char *path);

/* Lends PATH_MAX bytes that are not on the stack; NULL if memory ran out. Async-signal-safe. A
 * variable declared as SCOPED_PATH gives them back at the end of its scope. */
DAYU_EXPORT char *dayu_record_borrow_path(void);
DAYU_EXPORT void dayu_record_return_path(char *const *path);
#define SCOPED_PATH __attribute__((cleanup(dayu_record_return_path))) char *const

/* Makes `path` absolute and resolves it, as far as it exists, into PATH_MAX bytes. Fails if
 * `resolved` is NULL. */
DAYU_EXPORT bool dayu_record_resolve(const char *path, char *resolved);

/* Between these, which nest, the plain-file tracer ignores the files that this thread opens. */
DAYU_EXPORT void dayu_record_hide_begin(void);
DAYU_EXPORT void dayu_record_hide_end(void);
DAYU_EXPORT bool dayu_record_hidden(void);

enum dayu_fault { DAYU_FAULT_HARMLESS, DAYU_FAULT_NO_OFFSETS, DAYU_FAULT_LOSSY };

/* Marks the trace and warns on standard error, in one line, once for each format. */
DAYU_EXPORT void dayu_record_fault(enum dayu_fault fault, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Notes how the process is about to end without running exit handlers. Async-signal-safe. After an
 * exec that failed, call it again with TRACE_ENDING_UNSEEN. An exit folds the spool. */
DAYU_EXPORT void dayu_record_ending(enum trace_ending ending);

/* The same for an exit. A program that fails is recorded even if it did no I/O. */
DAYU_EXPORT void dayu_record_exit(int status);

/* For a tracer that will see the process end; see record/placeholder.h. */
DAYU_EXPORT void dayu_record_announce(void);

/* Does what execl, execlp or execle does, and notes the ending. */
enum dayu_exec_form { DAYU_EXECL, DAYU_EXECLP, DAYU_EXECLE };
DAYU_EXPORT int dayu_record_exec_list(enum dayu_exec_form form, const char *program,
                                      const char *first, va_list rest);

/* To be called before `kill`, which may be the orderly end of a worker. */
DAYU_EXPORT void dayu_record_signalling(int pid, int signal);

/* Has `last_words` called at exit, after every destructor and before the spool is folded. */
DAYU_EXPORT void dayu_record_at_exit(void (*last_words)(void));

/* For launchers; neither starts recording, and the text lasts until the next call. The name is
 * that of a task that runs the NULL-ended `words`: from the variables, the scheduler or the
 * command. The key, exported as DAYU_TASK_KEY, makes all processes below one task, but for those
 * with another DAYU_TASK. It is the same in all ranks of an MPI launch, and otherwise new. */
DAYU_EXPORT const char *dayu_record_default_name(const char *const *words);
DAYU_EXPORT const char *dayu_record_launch_key(const char *name);

#endif
