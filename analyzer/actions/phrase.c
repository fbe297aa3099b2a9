#include "actions/phrase.h"

#include <inttypes.h>
#include <string.h>

Phrase phrase_of_finding(const Workflow *workflow, const Finding *finding, const Advice *advice)
{
    const Subject *first =
        finding->subjects->len ? &g_array_index(finding->subjects, Subject, 0) : &(Subject){0};
    const Dataset *dataset = advice->dataset ? advice->dataset : first->dataset;
    return (Phrase){workflow, finding, advice, dataset ? dataset->file : first->file, dataset};
}

static bool put(GString *text, bool is_set, const char *value)
{
    g_string_append(text, value ? value : "");
    return is_set && value;
}

static bool put_integer(GString *text, int64_t value)
{
    g_string_append_printf(text, "%" PRId64, value);
    return value != 0;
}

/* Returns whether the parameter is set. */
static bool put_parameter(const Phrase *phrase, const char *name, GString *text)
{
    const Workflow *workflow = phrase->workflow;
    const Advice *advice = phrase->advice;
    const Dataset *dataset = phrase->dataset;
    bool several = phrase->finding->subjects->len > 1;
    if (g_str_equal(name, "bytes"))
        return put_integer(text, advice->bytes);
    if (g_str_equal(name, "size"))
        return put(text, advice->bytes, say_bytes(advice->bytes).text);
    if (g_str_equal(name, "left"))
        return put(text, advice->bytes_left, say_bytes(advice->bytes_left).text);
    if (g_str_equal(name, "count"))
        return put_integer(text, advice->count);
    if (g_str_equal(name, "number"))
        return put(text, advice->count, say_number(advice->count).text);
    if (g_str_equal(name, "time"))
        return put(text, advice->seconds > 0, say_seconds(advice->seconds).text);
    if (g_str_equal(name, "text"))
        return put(text, true, advice->text);
    if (g_str_equal(name, "flagged"))
        return advice->flags != 0;
    if (g_str_equal(name, "several"))
        return several;
    if (g_str_equal(name, "verb"))
        return put(text, true, advice->op == TRACE_READ ? "Read" : "Write");
    if (g_str_equal(name, "shape"))
        return advice->shape && put(text, true, say_shape(workflow, advice->rank, advice->shape));
    if (g_str_equal(name, "step"))
        return advice->step && put(text, true, say_step(advice->step));
    if (g_str_equal(name, "steps"))
        return put(text, true, say_steps(workflow, phrase->finding->steps));
    if (g_str_equal(name, "file"))
        return phrase->file && put(text, true, say_file(workflow, phrase->file));
    if (g_str_equal(name, "dataset"))
        return dataset && put(text, true, say_dataset(workflow, dataset));
    if (g_str_equal(name, "name"))
        return dataset && put(text, true, dataset->name);
    g_error("no parameter {%s}", name);
}

void phrase_fill(const Phrase *phrase, const char *template, GString *text)
{
    gsize optional_from = 0;
    bool all_set = true;
    for (const char *at = template; *at; at++) {
        size_t letters = *at == '{' ? strspn(at + 1, "abcdefghijklmnopqrstuvwxyz") : 0;
        if (g_str_has_prefix(at, "{?")) {
            optional_from = text->len;
            all_set = true;
            at++;
        } else if (g_str_has_prefix(at, "?}")) {
            g_string_truncate(text, all_set ? text->len : optional_from);
            at++;
        } else if (letters && at[letters + 1] == '}') {
            g_autofree char *name = g_strndup(at + 1, letters);
            all_set &= put_parameter(phrase, name, text);
            at += letters + 1;
        } else {
            g_string_append_c(text, *at);
        }
    }
}
