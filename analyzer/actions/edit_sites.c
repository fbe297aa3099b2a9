/* The lines of source at which a finding's advice is followed. */
#include "actions/cure.h"
#include "actions/places.h"

enum {
    READS = 1 << TRACE_READ,
    WRITES = 1 << TRACE_WRITE,
    DATASET_OPENINGS = 1 << 2,
    FILE_OPENINGS = 1 << 3,
    CREATIONS = 1 << 4
};

typedef struct {
    const Workflow *workflow;
    const Finding *finding;
    unsigned focus;
    GArray *tallies;
} Search;

static unsigned focus_of(const Finding *finding)
{
    if (!finding->advice->len)
        return READS | WRITES;
    const Advice *advice = &g_array_index(finding->advice, Advice, 0);
    switch (cure_of(advice)->place) {
    case AT_READS:
        return READS;
    case AT_WRITES:
        return WRITES;
    case AT_CALLS:
        return 1U << advice->op;
    case AT_LOOKUP:
        return DATASET_OPENINGS;
    case AT_OPENING:
        return FILE_OPENINGS;
    case AT_CREATION:
        return CREATIONS;
    default:
        return READS | WRITES;
    }
}

static void add(Search *search, const Site *site, Time busy)
{
    site_tallies_add(search->tallies, site, (Tally){1, 0, busy});
}

static void visit_access(Search *search, const Access *access)
{
    if (!access)
        return;
    for (int action = TRACE_READ; action <= TRACE_WRITE; action++)
        if (search->focus & 1U << action)
            access_tally_sites(search->workflow, access, action, search->tallies);
    if (!(search->focus & DATASET_OPENINGS))
        return;
    FOR_EACH_VALUE (SiteTally, lookups, access->lookups)
        site_tallies_add(search->tallies, lookups->site, lookups->calls);
    if (!access->lookups)
        add(search, access->opened_at, access->open_time);
}

/* Creating a Zarr array is writing the document in its folder. */
static const Site *site_of_document(const Dataset *array)
{
    g_autofree char *folder = g_canonicalize_filename(array->name + 1, array->file->path);
    FOR_EACH (File, part, array->file->parts) {
        if (part->chunk_of || part->creator != array->creator || !part->openings)
            continue;
        g_autofree char *parent = g_path_get_dirname(part->path);
        if (g_str_equal(parent, folder))
            return ((const Opening *)part->openings->pdata[0])->site;
    }
    return NULL;
}

static void visit_dataset(Search *search, const Dataset *dataset)
{
    const Workflow *workflow = search->workflow;
    if (search->focus == CREATIONS && dataset->creator && dataset->file->format->is_store) {
        add(search, site_of_document(dataset), 0);
    } else if (search->focus == CREATIONS) {
        const Access *making =
            dataset->creator ? workflow_find_access(workflow, dataset->creator, dataset) : NULL;
        if (making)
            add(search, making->opened_at, making->open_time);
    } else if (search->finding->steps->len < list_length(dataset->accesses)) {
        FOR_EACH (Step, step, search->finding->steps)
            visit_access(search, workflow_find_access(workflow, step, dataset));
    } else {
        FOR_EACH (Access, access, dataset->accesses)
            if (g_hash_table_contains(search->finding->members, access->step))
                visit_access(search, access);
    }
}

static void visit_openings(Search *search, const GPtrArray *openings, const File *file)
{
    FOR_EACH (Opening, opening, openings)
        if (opening->file == file && g_hash_table_contains(search->finding->members, opening->step))
            add(search, opening->site, opening->busy);
}

static void visit_file(Search *search, const File *file)
{
    const GPtrArray *steps = search->finding->steps, *openings = file->openings;
    const Step *only = steps->len == 1 ? g_ptr_array_index(steps, 0) : NULL;
    bool has_fewer = only && list_length(only->openings) < list_length(openings);
    visit_openings(search, has_fewer ? only->openings : openings, file);
}

static void visit_subjects(Search *search)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Subject, subject, search->finding->subjects) {
        if (search->focus == FILE_OPENINGS) {
            if (g_hash_table_add(files, subject->file))
                visit_file(search, subject->file);
        } else if (search->focus == CREATIONS && !subject->dataset) {
            if (subject->file->creator && subject->file->openings)
                add(search, ((Opening *)subject->file->openings->pdata[0])->site, 0);
        } else if (subject->dataset) {
            visit_dataset(search, subject->dataset);
        } else {
            FOR_EACH (Dataset, dataset, subject->file->datasets)
                visit_dataset(search, dataset);
        }
    }
}

gboolean sites_share_line(const void *first, const void *second)
{
    const Frame *a = ((const Site *)first)->frame, *b = ((const Site *)second)->frame;
    return a->file == b->file && a->cell == b->cell && a->line == b->line &&
           a->function == b->function;
}

GPtrArray *sites_to_change(const Workflow *workflow, const Finding *finding)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(SiteTally));
    GPtrArray *sites = g_ptr_array_new();
    if (finding->site && finding->site->frame)
        g_ptr_array_add(sites, (void *)finding->site);
    const unsigned choices[] = {focus_of(finding), READS | WRITES, DATASET_OPENINGS, FILE_OPENINGS};
    for (size_t i = 0; i < G_N_ELEMENTS(choices) && !sites->len; i++) {
        visit_subjects(&(Search){workflow, finding, choices[i], tallies});
        site_tallies_rank(tallies);
        FOR_EACH_VALUE (SiteTally, tally, tallies)
            if (tally->site->frame &&
                !g_ptr_array_find_with_equal_func(sites, tally->site, sites_share_line, NULL))
                g_ptr_array_add(sites, (void *)tally->site);
    }
    /* Dask's workers have no line of the user's: take the one that first opened the file. */
    const File *file =
        finding->subjects->len ? g_array_index(finding->subjects, Subject, 0).file : NULL;
    const Step *step = finding->steps->len ? finding->steps->pdata[0] : NULL;
    FOR_EACH (Opening, opening, file && step && step->declared ? file->openings : NULL)
        if (!sites->len && opening->site && opening->site->frame)
            g_ptr_array_add(sites, (void *)opening->site);
    return sites;
}
