#include "variables.h"

#include "request.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VARIABLES = 32 };
static const char *touched[MAX_VARIABLES + 1];

char *text_format(const char *format, ...)
{
    char *text;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0)
        fail(STATUS_FAILED, "out of memory");
    return text;
}

void variable_set(const char *name, const char *value)
{
    int place = 0;
    while (place < MAX_VARIABLES - 1 && touched[place] && strcmp(touched[place], name) != 0)
        place++;
    touched[place] = name;
    if (setenv(name, value, 1) != 0)
        fail(STATUS_FAILED, "cannot set %s: %s", name, strerror(errno));
}

static const char *list_of(const char *name)
{
    const char *list = getenv(name);
    return list ? list : "";
}

static const char *find_item(const char *list, const char *item)
{
    while (*list) {
        size_t length = strcspn(list, ":");
        if (length == strlen(item) && memcmp(list, item, length) == 0)
            return list;
        list += length + (list[length] == ':');
    }
    return NULL;
}

/* An empty item would mean the working folder. */
static const char *join(const char *first, const char *second)
{
    return text_format("%s%s%s", first, *first && *second ? ":" : "", second);
}

void variable_append(const char *name, const char *item)
{
    const char *list = list_of(name);
    variable_set(name, find_item(list, item) ? list : join(list, item));
}

void variable_prepend(const char *name, const char *item)
{
    const char *list = list_of(name);
    variable_set(name, find_item(list, item) ? list : join(item, list));
}

void variable_remove(const char *name, const char *item)
{
    const char *list = list_of(name);
    const char *found = find_item(list, item);
    if (!found)
        return;

    const char *after = found + strlen(item);
    int before = found > list ? (int)(found - list - 1) : 0;
    variable_set(name, join(text_format("%.*s", before, list), after + (*after == ':')));
}

void variables_print(void)
{
    for (const char *const *name = touched; *name; name++) {
        printf("export %s='", *name);
        for (const char *letter = list_of(*name); *letter; letter++) {
            if (*letter == '\'')
                fputs("'\\''", stdout);
            else
                putchar(*letter);
        }
        puts("'");
    }
}
