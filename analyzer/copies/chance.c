#include "copies/chance.h"

#include <string.h>

static bool is_copying_operator(const char *word)
{
    static const char *const beginnings[] = {"copy", "cat", "merge", "collgrid", "sel", "split"};
    for (size_t i = 0; !strchr(word, '.') && i < G_N_ELEMENTS(beginnings); i++)
        if (g_str_has_prefix(word + (*word == '-'), beginnings[i]))
            return true;
    return false;
}

bool step_is_known_to_compute(const Step *step)
{
    static const char *const arithmetic[] = {"ncap2",   "ncbo", "ncdiff", "ncea", "nces",
                                             "ncflint", "ncra", "ncwa",   NULL};
    g_auto(GStrv) words = g_strsplit(step->command, " ", -1);
    if (!words[0])
        return false;
    bool computes = g_str_equal(last_component(words[0]), "cdo");
    for (char **word = words + 1; computes && *word; word++)
        computes = !is_copying_operator(*word);
    return computes || g_strv_contains(arithmetic, last_component(words[0]));
}

static char *family_of(const Version *version)
{
    const Dataset *dataset = version->dataset;
    g_autofree char *files = name_pattern(dataset->file->path);
    return g_strdup_printf("%u %p %s", version->producer->stage->index, (void *)dataset->name,
                           files);
}

/* No copy is ever found of constant data, or of data that cannot be seen. */
static bool shows_a_difference(const Lineage *lineage, Version *version, Reader *reader)
{
    g_autoptr(Part) part = target_of(lineage, version);
    Digest digest;
    if (part->kind)
        return fingerprint_kind_variety(part->kind) != VARIETY_CONSTANT;
    return digest_probe(reader, part, &part->box, DEPTH_ALL, &digest) &&
           digest.variety.count > VARIETY_CONSTANT;
}

void drop_chance_copies(GPtrArray *copies, const GPtrArray *differing, const Lineage *lineage,
                        Reader *reader)
{
    g_autoptr(GHashTable) refuted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Copy, copy, copies)
        if (copy->proof != PROOF_OPERATION)
            g_hash_table_insert(refuted, family_of(copy->target), NULL);
    if (!g_hash_table_size(refuted))
        return;
    FOR_EACH (Version, version, differing) {
        g_autofree char *family = family_of(version);
        void *known;
        if (g_hash_table_lookup_extended(refuted, family, NULL, &known) && !known &&
            shows_a_difference(lineage, version, reader))
            g_hash_table_insert(refuted, g_steal_pointer(&family), version);
    }

    guint kept = 0;
    FOR_EACH (Copy, copy, copies) {
        g_autofree char *family = family_of(copy->target);
        if (copy->proof == PROOF_OPERATION || !g_hash_table_lookup(refuted, family)) {
            copies->pdata[copy_index] = copies->pdata[kept];
            copies->pdata[kept++] = copy;
        }
    }
    g_ptr_array_set_size(copies, (int)kept);
}
