#include "actions/phrase.h"

#include "actions/places.h"
#include "actions/spelling.h"
#include "base/names.h"
#include "model/shards.h"

#include <inttypes.h>
#include <string.h>

/* A prime, and more than the default of any library but HDF5 2's. */
enum { USUAL_SLOTS = 1009 };

typedef enum { UNKNOWN, UNSET, SET } Outcome;

Phrase phrase_of_finding(const Workflow *workflow, const Finding *finding, const Advice *advice)
{
    const Subject *first =
        finding->subjects->len ? &g_array_index(finding->subjects, Subject, 0) : &(Subject){0};
    const Dataset *dataset = advice->dataset ? advice->dataset : first->dataset;
    return (Phrase){.workflow = workflow,
                    .finding = finding,
                    .advice = advice,
                    .file = dataset ? dataset->file : first->file,
                    .dataset = dataset,
                    .steps = finding->steps,
                    .subjects = finding->subjects};
}

bool phrase_is_about_zarr(const Phrase *phrase)
{
    return phrase->file && phrase->file->format->is_store;
}

static Outcome put(GString *text, bool is_set, const char *value)
{
    g_string_append(text, value ? value : "");
    return is_set && value ? SET : UNSET;
}

static Outcome put_integer(GString *text, int64_t value)
{
    g_string_append_printf(text, "%" PRId64, value);
    return value ? SET : UNSET;
}

static bool is_sharded(const Dataset *dataset)
{
    return dataset && dataset_is_sharded(dataset);
}

static Outcome put_amount(const Phrase *phrase, const char *name, GString *text)
{
    const Advice *advice = phrase->advice;
    const int64_t *shape = advice->shape;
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
    if (g_str_equal(name, "slots"))
        return put_integer(text, advice->count ? advice->count : USUAL_SLOTS);
    if (g_str_equal(name, "time"))
        return put(text, advice->seconds > 0, say_seconds(advice->seconds).text);
    if (g_str_equal(name, "shape"))
        return shape ? put(text, true, say_shape(phrase->workflow, advice->rank, shape)) : UNSET;
    if (g_str_equal(name, "rank"))
        return put_integer(text, advice->rank);
    if (g_str_equal(name, "rows"))
        return put_integer(text, shape ? shape[0] : 0);
    return UNKNOWN;
}

static Outcome put_words(const Phrase *phrase, const char *name, GString *text)
{
    const Workflow *workflow = phrase->workflow;
    const Advice *advice = phrase->advice;
    const Dataset *dataset = phrase->dataset;
    if (g_str_equal(name, "text"))
        return put(text, true, advice->text);
    if (g_str_equal(name, "step"))
        return put(text, true, advice->step ? say_step(advice->step) : NULL);
    if (g_str_equal(name, "steps"))
        return put(text, true, say_steps(workflow, phrase->steps));
    if (g_str_equal(name, "function"))
        return put(text, true, phrase->function);
    if (g_str_equal(name, "file"))
        return put(text, true, phrase->file ? say_file(workflow, phrase->file) : NULL);
    if (g_str_equal(name, "files"))
        return put(text, true, say_files_of(workflow, phrase->subjects));
    if (g_str_equal(name, "dataset"))
        return put(text, true, dataset ? say_dataset(workflow, dataset) : NULL);
    if (g_str_equal(name, "name"))
        return put(text, true, dataset ? dataset->name : NULL);
    if (g_str_equal(name, "objects"))
        return put(text, true, say_subjects(workflow, phrase->subjects));
    if (g_str_equal(name, "them"))
        return put(text, true, phrase->subjects->len > 1 ? "them" : "it");
    if (g_str_equal(name, "chunk"))
        return put(text, true, is_sharded(dataset) ? "shard" : "chunk");
    return UNKNOWN;
}

/* These say nothing, and only decide whether their part of a template is left out. */
static Outcome test_condition(const Phrase *phrase, const char *name, GString *text)
{
    if (g_str_equal(name, "flagged"))
        return put(text, phrase->advice->flags, "");
    if (g_str_equal(name, "unflagged"))
        return put(text, !phrase->advice->flags, "");
    if (g_str_equal(name, "several"))
        return put(text, phrase->subjects->len > 1, "");
    if (g_str_equal(name, "reading"))
        return put(text, phrase->advice->op == TRACE_READ, "");
    if (g_str_equal(name, "writing"))
        return put(text, phrase->advice->op == TRACE_WRITE, "");
    if (g_str_equal(name, "chunked"))
        return put(text, phrase->advice->shape, "");
    if (g_str_equal(name, "unchunked"))
        return put(text, !phrase->advice->shape, "");
    if (g_str_equal(name, "hdf"))
        return put(text, !phrase_is_about_zarr(phrase), "");
    if (g_str_equal(name, "sharded"))
        return put(text, is_sharded(phrase->dataset), "");
    return UNKNOWN;
}

static Outcome put_literal(const Phrase *phrase, const char *name, GString *code)
{
    if (name)
        spell_literal(phrase->library, name, code);
    return name ? SET : UNSET;
}

static Outcome put_code(const Phrase *phrase, const char *name, GString *code)
{
    const Advice *advice = phrase->advice;
    const char *dataset = phrase->dataset ? phrase->dataset->name : NULL;
    g_autofree char *variable = dataset ? netcdf_variable_path(dataset) : NULL;
    dataset = library_is_netcdf(phrase->library) ? variable : dataset;
    if (g_str_equal(name, "absolute"))
        return put_literal(phrase, dataset, code);
    if (g_str_equal(name, "quoted"))
        return put_literal(phrase, dataset ? dataset + (*dataset == '/') : NULL, code);
    if (g_str_equal(name, "variable"))
        return put_literal(phrase, dataset ? last_component(dataset) : NULL, code);
    if (g_str_equal(name, "path"))
        return put_literal(phrase, path_for_shell(phrase->steps->pdata[0], phrase->file->path),
                           code);
    if (g_str_equal(name, "mode"))
        return put_literal(phrase, advice->op == TRACE_WRITE ? "a" : "r", code);
    if (g_str_equal(name, "slices"))
        return put(code, true, advice->text && *advice->text == '[' ? advice->text : "[...]");
    if (!g_str_equal(name, "lengths"))
        return UNKNOWN;
    if (advice->shape)
        spell_lengths(phrase->library, advice->rank, advice->shape, code);
    return advice->shape ? SET : UNSET;
}

static bool put_parameter(const Phrase *phrase, const char *name, GString *text)
{
    static Outcome (*const kinds[])(const Phrase *, const char *,
                                    GString *) = {put_amount, put_words, test_condition, put_code};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        Outcome outcome = kinds[i](phrase, name, text);
        if (outcome != UNKNOWN)
            return outcome == SET;
    }
    g_error("a template names {%s}, which is no parameter", name);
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
