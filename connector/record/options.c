#include "record/options.h"

#include "record/record.h"
#include "trace/nearest.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"
#define MAX_CONNECTOR 65535
#define MAX_KEY 64

/* The original DaYu's level and format are accepted, and mean nothing here. */
enum key {
    DIR,
    PATH,
    TASK,
    RUN,
    CONTENT,
    SITES,
    REWRITE_IMPORTS,
    TUNE,
    TUNE_MEMORY,
    UNDER_VOL,
    UNDER_INFO,
    LEVEL,
    FORMAT,
    UNKNOWN
};

static const char *const keys[] = {
    "dir",  "path",        "task",      "run",        "content", "sites",  "rewrite_imports",
    "tune", "tune_memory", "under_vol", "under_info", "level",   "format", NULL};

struct slice {
    const char *start;
    int length;
};

static struct slice slice_between(const char *start, const char *end)
{
    return (struct slice){start, end - start < INT_MAX ? (int)(end - start) : INT_MAX};
}

static struct slice trim(struct slice text)
{
    while (text.length && strchr(SPACES, text.start[0]))
        text = (struct slice){text.start + 1, text.length - 1};
    while (text.length && strchr(SPACES, text.start[text.length - 1]))
        text.length--;
    return text;
}

static struct slice unwrap(struct slice text, char first, char last)
{
    if (text.length >= 2 && text.start[0] == first && text.start[text.length - 1] == last)
        return (struct slice){text.start + 1, text.length - 2};
    return text;
}

static struct slice unquote(struct slice text)
{
    return unwrap(unwrap(trim(text), '"', '"'), '\'', '\'');
}

static int find(struct slice word, const char *const *choices)
{
    int i = 0;
    while (choices[i] && (strlen(choices[i]) != (size_t)word.length ||
                          strncasecmp(choices[i], word.start, word.length) != 0))
        i++;
    return i;
}

static bool is_among(struct slice word, const char *const *choices)
{
    return choices[find(word, choices)];
}

__attribute__((format(printf, 2, 3))) static void complain(struct options *options,
                                                           const char *format, ...)
{
    if (options->problem[0])
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(options->problem, sizeof options->problem, format, arguments);
    va_end(arguments);
}

static void set_text(struct options *options, const char *name, struct slice value, char *text,
                     int capacity)
{
    if (value.length >= capacity)
        complain(options, "ignoring %s, which is longer than %d bytes", name, capacity - 1);
    else if (value.length)
        *(char *)mempcpy(text, value.start, value.length) = '\0';
}

static const char *const yes[] = {"1", "true", "on", "yes", "y", NULL};
static const char *const no[] = {"0", "false", "off", "no", "n", "", NULL};

bool options_says_no(const char *variable)
{
    char text[OPTIONS_MAX_NAME];
    return options_read_name(variable, text) &&
           is_among((struct slice){text, (int)strlen(text)}, no);
}

static void set_switch(struct options *options, const char *name, struct slice value, bool *on)
{
    if (is_among(value, yes) || is_among(value, no))
        *on = is_among(value, yes);
    else
        complain(options, "ignoring %s=%.*s; use 1 or 0", name, value.length, value.start);
}

static void set_tune_memory(struct options *options, const char *name, struct slice value)
{
    char text[MAX_KEY];
    snprintf(text, sizeof text, "%.*s", value.length, value.start);
    const char *problem = value.length ? dayu_record_read_size(text, &options->tune_memory) : NULL;
    options->bad_tune_memory = problem;
    if (problem)
        complain(options, "not tuning: %s=%s %s", name, text, problem);
}

static void set_under_vol(struct options *options, struct slice value)
{
    static const char *const native[] = {"native", "", NULL};
    int number = 0, digits = 0;
    for (; digits < value.length && number <= MAX_CONNECTOR; digits++) {
        if (value.start[digits] < '0' || value.start[digits] > '9')
            break;
        number = number * 10 + (value.start[digits] - '0');
    }
    if (is_among(value, native) || (digits == value.length && number <= MAX_CONNECTOR))
        options->under_vol = number;
    else
        complain(options, "ignoring under_vol=%.*s; use a connector's number, 0 for the native one",
                 value.length, value.start);
}

static void set(struct options *options, enum key key, const char *name, struct slice value)
{
    value = unquote(value);
    if (key == DIR || key == PATH)
        set_text(options, name, value, options->directory, sizeof options->directory);
    else if (key == TASK)
        set_text(options, name, value, options->task, sizeof options->task);
    else if (key == RUN)
        set_text(options, name, value, options->run, sizeof options->run);
    else if (key == CONTENT)
        set_switch(options, name, value, &options->content);
    else if (key == SITES && value.length)
        set_switch(options, name, value, &options->sites);
    else if (key == REWRITE_IMPORTS && value.length)
        set_switch(options, name, value, &options->rewrite_imports);
    else if (key == TUNE)
        set_switch(options, name, value, &options->tune);
    else if (key == TUNE_MEMORY)
        set_tune_memory(options, name, value);
    else if (key == UNDER_VOL)
        set_under_vol(options, value);
    else if (key == UNDER_INFO)
        set_text(options, name, trim(unwrap(value, '{', '}')), options->under_info,
                 sizeof options->under_info);
}

static void complain_of_key(struct options *options, struct slice key)
{
    char word[MAX_KEY];
    snprintf(word, sizeof word, "%.*s", key.length, key.start);
    const char *nearest = trace_nearest(word, keys);
    if (nearest)
        complain(options, "ignoring the unknown option '%s'; did you mean '%s'?", word, nearest);
    else
        complain(options,
                 "ignoring the unknown option '%s'; there are dir, task, run, content, "
                 "sites, rewrite_imports, tune, tune_memory, under_vol and under_info",
                 word);
}

static struct slice key_at(const char *text)
{
    return slice_between(text, text + strcspn(text, "=;," SPACES));
}

/* A space or a comma may be part of a value, so it separates only before a known key. */
static bool starts_option(const char *text)
{
    struct slice key = key_at(text);
    const char *after = text + key.length;
    return is_among(key, keys) && after[strspn(after, SPACES)] == '=';
}

static const char *value_end(struct options *options, const char *value)
{
    const char *at = value + strspn(value, SPACES);
    const char *quote = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
    bool braced = *at == '{';
    size_t depth = 0;
    for (at = quote ? quote : value; *at; at++) {
        if (braced && *at == '{')
            depth++;
        else if (depth && *at == '}')
            depth--;
        else if (!depth && (*at == ';' || (strchr("," SPACES, *at) && starts_option(at + 1))))
            break;
    }
    if (depth)
        complain(options, "a '{' in the connector's options is never closed");
    return at;
}

static const char *read_option(struct options *options, const char *text)
{
    struct slice name = key_at(text);
    enum key key = find(name, keys);
    const char *at = text + name.length;
    at += strspn(at, SPACES);
    if (key == UNKNOWN)
        complain_of_key(options, name);
    if (*at != '=') {
        if (key == CONTENT || key == SITES || key == REWRITE_IMPORTS || key == TUNE)
            set(options, key, keys[key], (struct slice){"1", 1});
        else if (key != UNKNOWN)
            complain(options, "ignoring the option '%s', which has no value", keys[key]);
        return at;
    }
    const char *end = value_end(options, at + 1);
    struct slice value = trim(slice_between(at + 1, end));
    if (*end && *end != ';' && value.length && value.start[value.length - 1] == ',')
        value.length--;
    if (key != UNKNOWN)
        set(options, key, keys[key], value);
    return end;
}

void options_read_string(struct options *options, const char *text)
{
    static const char *const connector[] = {"dayu", NULL};
    text += strspn(text, SPACES);
    if (is_among(key_at(text), connector))
        text += key_at(text).length;
    while (*(text += strspn(text, ";," SPACES)))
        text = read_option(options, text);
}

static void read_variable(struct options *options, enum key key, const char *variable)
{
    const char *value = getenv(variable);
    if (value)
        set(options, key, variable, slice_between(value, value + strlen(value)));
}

void options_read_environment(struct options *options)
{
    read_variable(options, DIR, "DAYU_DIR");
    read_variable(options, RUN, "DAYU_RUN");
    read_variable(options, CONTENT, "DAYU_CONTENT");
    read_variable(options, SITES, "DAYU_SITES");
    read_variable(options, REWRITE_IMPORTS, "DAYU_REWRITE_IMPORTS");
    read_variable(options, TUNE, "DAYU_TUNE");
    read_variable(options, TUNE_MEMORY, "DAYU_TUNE_MEMORY");

    /* Under another connector's name the options are not ours, and we get our own from HDF5. */
    const char *connector = getenv("HDF5_VOL_CONNECTOR");
    if (connector && !strncmp(connector + strspn(connector, SPACES), "dayu", strlen("dayu")))
        options_read_string(options, connector);
}

void options_clean_name(const char *text, char name[OPTIONS_MAX_NAME])
{
    struct slice value = unquote(slice_between(text, text + strlen(text)));
    snprintf(name, OPTIONS_MAX_NAME, "%.*s", value.length, value.start);
}

bool options_read_name(const char *variable, char name[OPTIONS_MAX_NAME])
{
    const char *text = getenv(variable);
    options_clean_name(text ? text : "", name);
    return name[0];
}
