/* Changes to the environment, which can be printed for a shell. Strings are never freed: the
 * process is about to exec. */
#ifndef DAYU_RUN_VARIABLES_H
#define DAYU_RUN_VARIABLES_H

char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

void variable_set(const char *name, const char *value);

/* For colon-separated lists. An item that is there already stays where it is. */
void variable_append(const char *name, const char *item);
void variable_prepend(const char *name, const char *item);
void variable_remove(const char *name, const char *item);

/* An `export` line for each variable that was touched. */
void variables_print(void);

#endif
