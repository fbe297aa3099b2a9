/* A cluster's workers, such as Dask's, run none of the user's code. */
#include "formats/zarr/metadata.h"
#include "ingest/steps/programs.h"

#include <string.h>

static bool has_line(const Opening *opening)
{
    return opening->site && opening->site->frame;
}

/* An array's metadata stands for its folder. Zarr writes it under a temporary name. */
static char *subject_of(const Opening *opening)
{
    const char *name = last_component(opening->path);
    bool is_metadata =
        zarr_is_metadata_name(name) || g_pattern_match_simple("zarr.*.partial", name);
    return is_metadata ? g_path_get_dirname(opening->path) : g_strdup(opening->path);
}

/* A writer has made the array itself. A reader may have opened only its store's metadata. */
static const Opening *find_lender(GHashTable *latest, const Opening *opening)
{
    g_autofree char *subject = g_strdup(opening->path);
    const Opening *lender = g_hash_table_lookup(latest, subject);
    for (char *slash; (slash = strrchr(subject, '/'));) {
        *slash = '\0';
        const Opening *outer = g_hash_table_lookup(latest, subject);
        if (!lender ||
            (outer && outer->opened > lender->opened && !(opening->mode & TRACE_MODE_WRITE)))
            lender = outer;
    }
    return lender;
}

void program_lend_sites(const Program *program)
{
    if (program->shares->len < 2 || program->is_launch)
        return;
    g_autoptr(GPtrArray) openings = g_ptr_array_new();
    FOR_EACH_VALUE (Share, share, program->shares)
        FOR_EACH (Opening, opening, share->recording->process->openings)
            if (opening->step == program->whole && opening->path &&
                (share_index == 0) == has_line(opening))
                g_ptr_array_add(openings, opening);
    g_ptr_array_sort(openings, openings_compare);

    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Opening, opening, openings) {
        const Opening *lender = has_line(opening) ? NULL : find_lender(latest, opening);
        if (has_line(opening))
            g_hash_table_insert(latest, subject_of(opening), opening);
        else if (lender)
            opening->site = lender->site;
    }
}
