#include "viz/eras.h"

#include "base/search.h"
#include "region/owner_map.h"

struct Eras {
    guint files;
    GArray **cuts; /* Cut, by time; one list, or NULL, for each file */
};

typedef struct {
    Time time;
    Time replaced; /* when the newest of the values that were written over came to be */
} Cut;

typedef void Cutter(const Lineage *lineage, const File *file, GArray *cuts);

static int by_time(const void *first, const void *second)
{
    return COMPARE(((const Cut *)first)->time, ((const Cut *)second)->time);
}

static Eras *cut_files(const Lineage *lineage, Cutter *cut)
{
    Eras *eras = g_new(Eras, 1);
    eras->files = list_length(lineage->workflow->files);
    eras->cuts = g_new0(GArray *, eras->files);
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(Cut));
    FOR_EACH (File, file, lineage->workflow->files) {
        cut(lineage, file, g_array_set_size(cuts, 0));
        if (cuts->len)
            eras->cuts[file->index] = g_array_copy(cuts);
    }
    return eras;
}

static void add_rewrites(const GPtrArray *versions, GArray *cuts)
{
    g_autoptr(OwnerMap) holders = owner_map_new();
    FOR_EACH (Version, version, versions) {
        if (!version->phase)
            continue;
        Time replaced = -1;
        g_autoptr(GArray) shares = owner_map_find(holders, version->region);
        FOR_EACH_VALUE (Share, share, shares) {
            const Version *old = share->owner;
            if (old && old->phase->level >= version->phase->level)
                replaced = MAX(replaced, old->first);
        }
        owner_map_assign(holders, version->region, version);
        /* If it can, the cut keeps together all that the writer does to the file. */
        Time began = version->phase->began;
        if (replaced >= 0)
            g_array_append_vals(cuts, &(Cut){began > replaced ? began : version->first, replaced},
                                1);
    }
}

static void cut_at_rewrites(const Lineage *lineage, const File *file, GArray *cuts)
{
    FOR_EACH (Dataset, dataset, file->datasets)
        if (list_length(dataset_versions(lineage, dataset)) > 1)
            add_rewrites(dataset_versions(lineage, dataset), cuts);
    g_array_sort(cuts, by_time);
    guint kept = 0;
    FOR_EACH_VALUE (Cut, cut, cuts)
        if (!kept || g_array_index(cuts, Cut, kept - 1).time <= cut->replaced)
            g_array_index(cuts, Cut, kept++) = *cut;
    g_array_set_size(cuts, kept);
}

static void cut_at_uses(const Lineage *lineage, const File *file, GArray *cuts)
{
    bool changes = false;
    FOR_EACH (Dataset, dataset, file->datasets)
        changes |=
            list_length(dataset_versions(lineage, dataset)) > 1 || dataset->deleted != TIME_NEVER;
    if (!changes)
        return;
    FOR_EACH (Dataset, dataset, file->datasets) {
        FOR_EACH (Version, version, dataset_versions(lineage, dataset)) {
            g_array_append_vals(cuts, &(Cut){.time = version->first}, 1);
            FOR_EACH (Use, use, version->uses)
                g_array_append_vals(cuts, &(Cut){.time = use->first}, 1);
        }
    }
    g_array_sort(cuts, by_time);
}

Eras *eras_of_rewrites(const Lineage *lineage)
{
    return cut_files(lineage, cut_at_rewrites);
}

Eras *eras_of_uses(const Lineage *lineage)
{
    return cut_files(lineage, cut_at_uses);
}

void eras_free(Eras *eras)
{
    for (guint i = 0; i < eras->files; i++)
        g_clear_pointer(&eras->cuts[i], g_array_unref);
    g_free(eras->cuts);
    g_free(eras);
}

guint era_at(const Eras *eras, const File *file, Time time)
{
    return values_count_at_most(eras->cuts[file->index], offsetof(Cut, time), time);
}
