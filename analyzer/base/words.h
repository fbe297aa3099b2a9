/* Numbers and texts as people read them. */
#ifndef DAYU_BASE_WORDS_H
#define DAYU_BASE_WORDS_H

#include "base/base.h"

#include <jansson.h>

/* Returned by value, so that `say_bytes(n).text` can be an argument of printf. Do not keep the
 * pointer past the statement. */
typedef struct {
    char text[64];
} Words;

Words say_bytes(int64_t bytes);                    /* "1.5 MiB" */
Words say_seconds(double seconds);                 /* "320 ms" */
Words say_number(int64_t number);                  /* "12,000" */
Words say_count(int64_t number, const char *noun); /* "1 task", "12,000 tasks" */

/* Valid UTF-8 on one line, with invalid bytes and control characters as \xNN. The caller frees it.
 */
char *text_printable(const char *text);

/* A JSON string with only the invalid bytes as \xNN, or null for NULL. */
json_t *text_json(const char *text);

#endif
