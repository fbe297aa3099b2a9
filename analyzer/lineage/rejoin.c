/* Joins versions that a cycle split without need. */
#include "lineage/draft.h"
#include "lineage/history.h"

static bool can_rejoin(const Draft *earlier, const Draft *later)
{
    const Version *a = &earlier->version, *b = &later->version;
    return earlier->sealed && !later->replaces_own && a->phase == b->phase &&
           a->overwritten_by == b->overwritten_by;
}

/* Moves all of `later` into `earlier`, whose `written` collects the regions. */
static void absorb(Draft *earlier, Draft *later)
{
    Version *whole = &earlier->version, *part = &later->version;
    if (!earlier->written) {
        earlier->written = region_builder_new();
        region_builder_add(earlier->written, whole->region);
    }
    region_builder_add(earlier->written, part->region);
    earlier->sealed = later->sealed;
    whole->seconds += part->seconds;
    whole->last = MAX(whole->last, part->last);
    whole->overwritten = MAX(whole->overwritten, part->overwritten);
    whole->read_back |= part->read_back;
    whole->ambiguous |= part->ambiguous;
    whole->crowded |= part->crowded;
    FOR_EACH (Use, use, part->uses) {
        use->version = whole;
        list_add(&whole->uses, use);
    }
    g_clear_pointer(&part->uses, g_ptr_array_unref);
    version_free(part);
}

static void join_uses_by_phase(Version *version)
{
    g_autoptr(GHashTable) by_phase = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) all = g_steal_pointer(&version->uses);
    FOR_EACH (DraftUse, part, all) {
        DraftUse *whole = g_hash_table_lookup(by_phase, part->use.phase);
        if (!whole) {
            whole = part;
            whole->read = region_builder_new();
            g_hash_table_insert(by_phase, whole->use.phase, whole);
            list_add(&version->uses, whole);
        }
        region_builder_add(whole->read, part->use.region);
        region_unref(part->use.region);
        whole->use.first = MIN(whole->use.first, part->use.first);
        whole->use.last = MAX(whole->use.last, part->use.last);
        whole->use.ambiguous |= part->use.ambiguous;
        if (part != whole)
            g_free(part);
    }
    FOR_EACH (DraftUse, whole, version->uses)
        whole->use.region = region_builder_finish(g_steal_pointer(&whole->read));
}

void versions_rejoin(GPtrArray **versions)
{
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) all = g_steal_pointer(versions);
    FOR_EACH (Draft, draft, all) {
        Draft *earlier = g_hash_table_lookup(latest, draft->version.producer);
        if (earlier && can_rejoin(earlier, draft)) {
            absorb(earlier, draft);
        } else {
            g_hash_table_insert(latest, draft->version.producer, draft);
            list_add(versions, draft);
        }
    }
    FOR_EACH (Draft, draft, *versions) {
        if (!draft->written)
            continue;
        region_unref(draft->version.region);
        draft->version.region = region_builder_finish(g_steal_pointer(&draft->written));
        join_uses_by_phase(&draft->version);
    }
}
