/* dayu-join FOLDER OUTPUT INPUT... puts the files of ended processes into one. Traced processes run
 * it (record/roster.h), and name each file as its spool.
 *
 * An input is removed only once the output is on the disk under its name. One that is large,
 * damaged or in doubt stays as it is. */
#include "trace/reader.h"
#include "trace/spool.h"
#include "trace/writer.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A larger file is no burden to a file system, and copying it would hold up the program. */
#define MAX_INPUT_BYTES (4 << 20)
#define ROSTER_LIFE_SECONDS (7 * 24 * 3600)

static bool find_sibling(const char *spool, const char *suffix, char *path, struct stat *file)
{
    return trace_spool_sibling(spool, suffix, path) && stat(path, file) == 0;
}

static bool is_whole_spool(const char *path)
{
    struct trace_spool_header header;
    int descriptor = open(path, O_RDONLY);
    bool whole = read(descriptor, &header, sizeof header) == sizeof header && !header.stale &&
                 !header.folded;
    close(descriptor);
    return whole;
}

/* Returns the one file that holds all of the process, or NULL. */
static char *choose_input(const char *spool)
{
    char path[PATH_MAX];
    struct stat file;
    bool has_spool = stat(spool, &file) == 0;
    bool has_database = find_sibling(spool, TRACE_SQLITE_SUFFIX, path, &file);
    if (has_spool == has_database || file.st_size > MAX_INPUT_BYTES ||
        (has_spool && !is_whole_spool(spool)))
        return NULL;
    return strdup(has_spool ? spool : path);
}

static bool copy_row(void *writer, enum trace_table table, const void *row)
{
    trace_writer_add(writer, table, row);
    return true;
}

enum outcome { WRITTEN, FAILED, DROPPED_AN_INPUT };

static enum outcome write_inputs(int descriptor, char **inputs, int *count)
{
    struct trace_writer *writer =
        ftruncate(descriptor, 0) == 0 ? trace_writer_open(descriptor) : NULL;
    if (!writer)
        return FAILED;
    for (int i = 0; i < *count; i++) {
        struct trace_problem problem;
        if (trace_read(inputs[i], TRACE_ALL_TABLES, copy_row, writer, &problem) != TRACE_OK) {
            free(inputs[i]);
            inputs[i] = inputs[--*count];
            trace_writer_free(writer);
            return *count ? DROPPED_AN_INPUT : FAILED;
        }
    }
    return trace_writer_close(writer) == 0 && fdatasync(descriptor) == 0 ? WRITTEN : FAILED;
}

static bool join(const char *name, char **inputs, int count)
{
    char temporary[PATH_MAX], output[PATH_MAX];
    if (!trace_spool_sibling(name, TRACE_TEMPORARY_SUFFIX, temporary) ||
        !trace_spool_sibling(name, TRACE_SQLITE_SUFFIX, output))
        return false;
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (descriptor < 0)
        return false;
    enum outcome outcome;
    while ((outcome = write_inputs(descriptor, inputs, &count)) == DROPPED_AN_INPUT)
        continue;
    if (close(descriptor) < 0 || outcome == FAILED || rename(temporary, output) < 0) {
        unlink(temporary);
        return false;
    }
    for (int i = 0; i < count; i++)
        unlink(inputs[i]);
    return true;
}

/* A launch that was killed, or whose ranks ran on several hosts, leaves its list behind. */
static void remove_old_rosters(void)
{
    glob_t found;
    if (glob("/dev/shm/dayu-*.roster", GLOB_NOSORT, NULL, &found) != 0)
        return;
    struct stat file;
    for (char **path = found.gl_pathv; *path; path++)
        if (lstat(*path, &file) == 0 && file.st_uid == geteuid() &&
            file.st_mtime < time(NULL) - ROSTER_LIFE_SECONDS)
            unlink(*path);
    globfree(&found);
}

int main(int argc, char **argv)
{
    if (argc < 4 || chdir(argv[1]) < 0)
        return 2;
    char **inputs = argv + 3;
    int count = 0;
    for (int i = 3; i < argc; i++)
        count += (inputs[count] = choose_input(argv[i])) != NULL;
    remove_old_rosters();
    return count && join(argv[2], inputs, count) ? EXIT_SUCCESS : EXIT_FAILURE;
}
