#include "report/sites.h"

#include "model/wording.h"

static json_t *frame_json(const Frame *frame)
{
    bool is_top_level = !frame->function && frame->language == LANGUAGE_PYTHON;
    const char *function = is_top_level ? "<module>" : frame->function;
    json_t *object = json_pack("{so so so so}", "file", text_json(frame->file), "line",
                               frame->line ? json_integer(frame->line) : json_null(), "function",
                               function ? text_json(function) : json_null(), "source",
                               frame->text ? text_json(frame->text) : json_null());
    if (frame->cell > 0)
        json_object_set_new(object, "cell", json_integer(frame->cell));
    return object;
}

json_t *sites_json(const GPtrArray *sites)
{
    json_t *array = json_array();
    FOR_EACH (const Site, site, sites) {
        if (!site->frame)
            continue;
        json_t *object = frame_json(site->frame), *callers = json_array();
        for (const Frame *caller = site->frame->caller; caller; caller = caller->caller)
            json_array_append_new(callers, frame_json(caller));
        json_object_set_new(object, "callers", callers);
        json_array_append_new(array, object);
    }
    return array;
}

/* From "site-packages" or "dist-packages" on; NULL if the file is in no installed package. */
static const char *installed_path(const char *file)
{
    const char *found = g_strrstr(file, "/site-packages/");
    found = found ? found : g_strrstr(file, "/dist-packages/");
    return found ? found + 1 : NULL;
}

const Frame *site_entry(const Site *site)
{
    const Frame *frame = site->frame;
    while (frame && installed_path(frame->file))
        frame = frame->caller;
    return frame != site->frame ? frame : NULL;
}

char *say_frame(const Workflow *workflow, const Frame *frame)
{
    bool is_below = g_str_has_prefix(frame->file, workflow->root) && strlen(workflow->root) > 1;
    const char *file = installed_path(frame->file);
    if (!file)
        file = is_below ? frame->file + strlen(workflow->root) : frame->file;
    GString *text = g_string_new(frame->cell < 0 ? "a cell" : file);
    if (frame->cell > 0)
        g_string_append_printf(text, ", cell %d", frame->cell);
    if (frame->line)
        g_string_append_printf(text, frame->cell ? ", line %d" : ":%d", frame->line);
    if (frame->function)
        g_string_append_printf(text, " in %s", frame->function);
    if (frame->function && frame->language == LANGUAGE_UNKNOWN)
        g_string_append(text, " (compile with -g for lines)");
    return g_string_free(text, FALSE);
}
