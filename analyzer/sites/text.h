/* The lines of source files and of notebooks' cells, as they are now. */
#ifndef DAYU_SITES_TEXT_H
#define DAYU_SITES_TEXT_H

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    char *path; /* of the file, or of the cell's notebook */
    int cell;   /* among the notebook's code cells, from 1; 0 for a file */
    struct stat status;
    GPtrArray *lines; /* trimmed, and valid UTF-8 */
} Text;

typedef struct Texts Texts;

Texts *texts_new(void);
void texts_free(Texts *texts);

/* NULL if it cannot be read. */
const Text *texts_file(Texts *texts, const char *path);

/* Whether Python code with this file name is a cell. */
bool text_is_cell(const char *name);

/* Finds the cell in the notebooks of `folder`, where its kernel ran. NULL unless one of them still
 * has exactly that code. */
const Text *texts_cell(Texts *texts, const char *name, const char *folder);

/* NULL if `text` is, or has no such line. */
const char *text_line(const Text *text, int number);

#endif
