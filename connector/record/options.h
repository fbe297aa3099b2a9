/* Reads options as people type them. */
#ifndef DAYU_RECORD_OPTIONS_H
#define DAYU_RECORD_OPTIONS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#define OPTIONS_MAX_NAME 1024

/* Text that was not given is empty. */
struct options {
    bool content;
    bool sites;
    bool rewrite_imports;
    bool tune;
    bool bad_tune_memory; /* tuning stays off: the default may be more than was meant */
    size_t tune_memory;   /* 0: not given */
    int under_vol;
    char problem[512]; /* about the first bad option, which was ignored */
    char task[OPTIONS_MAX_NAME];
    char run[OPTIONS_MAX_NAME];
    char directory[PATH_MAX];
    char under_info[PATH_MAX];
};

/* Applies the DAYU_ variables but for the task's name, which is read when it is needed. */
void options_read_environment(struct options *options);

/* Applies "key=value;key=value", which may follow the connector's name. */
void options_read_string(struct options *options, const char *text);

/* Copies text without the spaces and quotes around it, and cut to fit. */
void options_clean_name(const char *text, char name[OPTIONS_MAX_NAME]);

/* The same for the value of a variable. Returns false if that leaves nothing. */
bool options_read_name(const char *variable, char name[OPTIONS_MAX_NAME]);

/* Whether a variable is 0, or a word for that. */
bool options_says_no(const char *variable);

#endif
