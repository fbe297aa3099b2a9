/* An action's title, sentence and code, from its leading finding. */
#include "actions/passes.h"
#include "actions/places.h"
#include "actions/spelling.h"

static GPtrArray *gather_sites(const Workflow *workflow, const Action *action)
{
    GPtrArray *all = g_ptr_array_new();
    FOR_EACH (Finding, finding, action->findings) {
        g_autoptr(GPtrArray) sites = sites_to_change(workflow, finding);
        FOR_EACH (Site, site, sites)
            if (!g_ptr_array_find_with_equal_func(all, site, sites_share_line, NULL))
                g_ptr_array_add(all, site);
    }
    return all;
}

static bool rewrites_input(const Phrase *phrase)
{
    const Step *maker = phrase->dataset ? phrase->dataset->creator
                        : phrase->file  ? phrase->file->creator
                                        : NULL;
    return cure_of(phrase->advice)->place == AT_CREATION && phrase->file && !maker;
}

/* h5repack breaks what netCDF keeps in a file, and nccopy drops what it does not know. */
static Library tool_for(Library reader)
{
    return library_is_netcdf(reader) ? LIBRARY_NETCDF_TOOLS : LIBRARY_HDF5_TOOLS;
}

Advice action_advice(const Action *action)
{
    Advice advice = *first_advice(action->findings->pdata[0]);
    FOR_EACH (Finding, finding, action->cure->sizes_cache ? action->findings : NULL) {
        advice.bytes = MAX(advice.bytes, first_advice(finding)->bytes);
        advice.count = MAX(advice.count, first_advice(finding)->count);
    }
    return advice;
}

void word_action(const Workflow *workflow, Action *action)
{
    const Finding *lead = action->findings->pdata[0];
    action->sites = gather_sites(workflow, action);
    const Site *site = action->sites->len ? action->sites->pdata[0] : NULL;

    Advice advice = action_advice(action);
    Phrase phrase = phrase_of_finding(workflow, lead, &advice);
    phrase.steps = action->steps;
    phrase.subjects = action->subjects;
    phrase.function = site && site->frame ? site->frame->function : NULL;
    phrase.library = library_at(site, lead->steps->pdata[0]);

    GString *title = g_string_new(NULL), *sentence = g_string_new(NULL), *code = g_string_new(NULL);
    phrase_fill(&phrase, action->cure->title, title);
    cure_say(&phrase, sentence);
    if (rewrites_input(&phrase)) {
        g_string_append(sentence, " This is an input: rewrite it once, or change what makes it.");
        if (!phrase_is_about_zarr(&phrase))
            phrase.library = tool_for(phrase.library);
    }
    cure_write(&phrase, code);

    action->library = phrase.library;
    action->title = g_string_free(title, FALSE);
    action->sentence = g_string_free(sentence, FALSE);
    action->code = g_string_free(code, code->len == 0);
}
