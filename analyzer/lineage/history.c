#include "lineage/history.h"

#include "lineage/draft.h"
#include "lineage/rereads.h"
#include "region/owner_map.h"

/* Looking further for a repeat would be quadratic, and a repeat is harmless. */
#define MAX_CANDIDATES_SEARCHED 16

/* Every reader may meet every candidate. Each read and write earns so many looks, and without any
 * only the latest few candidates are looked at: the others become crowded. */
#define LOOKS_EARNED 16
#define FEW_CANDIDATES 4

/* A read that raced with many writes comes again with each, and meets an ever longer list. */
typedef struct {
    const Holder *credited; /* the list that it met last */
    Region *region;
    Time first, last;
} Racer;

struct History {
    Dataset *dataset;
    GPtrArray *versions;
    const guint *cycles;
    OwnerMap *holders;
    GHashTable *latest; /* Step -> its last Draft */
    GHashTable *uses;   /* DraftUse, by version and reader */
    GPtrArray *lists;   /* the Holders that have a next */
    GHashTable *racers; /* Step -> Racer; NULL until there is one */
    Rereads rereads;
    int64_t looks_left;
    Draft *input;
    Holder untraced, fill;
};

static guint hash_use(const void *key)
{
    const Use *use = key;
    return g_direct_hash(use->version) * 31 + use->reader->index;
}

static gboolean same_use(const void *a, const void *b)
{
    const Use *x = a, *y = b;
    return x->version == y->version && x->reader == y->reader;
}

History *history_new(Dataset *dataset, const guint *cycles)
{
    History *history = g_new0(History, 1);
    history->dataset = dataset;
    history->cycles = cycles;
    history->looks_left = 1 << 16;
    history->holders = owner_map_new();
    history->latest = g_hash_table_new(NULL, NULL);
    history->uses = g_hash_table_new(hash_use, same_use);
    history->lists = g_ptr_array_new_with_free_func(g_free);
    return history;
}

static Draft *add_draft(History *history, Step *producer, Time time)
{
    Draft *draft = g_new0(Draft, 1);
    draft->version = (Version){.dataset = history->dataset,
                               .producer = producer,
                               .first = time,
                               .last = time,
                               .overwritten = TIME_NEVER};
    draft->alone.draft = draft;
    GPtrArray **versions = &history->versions;
    if (producer || !*versions)
        list_add(versions, draft);
    else
        g_ptr_array_insert(*versions, 0, draft);
    return draft;
}

/* NULL for fill values, which nobody wrote. */
static Draft *draft_to_read(History *history, const Holder *holder, Region *region)
{
    if (holder->draft || holder == &history->fill)
        return holder->draft;
    const Dataset *dataset = history->dataset;
    if (dataset->creator && !dataset->file->edited_untraced)
        return NULL;
    if (!history->input) {
        history->input = add_draft(history, NULL, dataset->created);
        history->input->written = region_builder_new();
    }
    region_builder_add(history->input->written, region);
    return history->input;
}

static Use *add_use(History *history, Draft *draft, const RegionAccess *read, Region *region)
{
    Use key = {.version = &draft->version, .reader = read->step, .first = read->first};
    DraftUse *found = g_hash_table_lookup(history->uses, &key);
    if (!found) {
        found = g_new(DraftUse, 1);
        *found = (DraftUse){key, region_builder_new()};
        g_hash_table_add(history->uses, found);
        list_add(&draft->version.uses, found);
    }
    region_builder_add(found->read, region);
    found->use.first = MIN(found->use.first, read->first);
    found->use.last = MAX(found->use.last, read->last);

    const Step *producer = draft->version.producer;
    guint cycle = history->cycles && producer ? history->cycles[producer->index] : 0;
    draft->sealed |= cycle && cycle == history->cycles[read->step->index];
    return &found->use;
}

static Holder *holder_of(History *history, const Share *share)
{
    return share->owner ? share->owner : &history->untraced;
}

static void racer_free(void *racer)
{
    region_unref(((Racer *)racer)->region);
    g_free(racer);
}

/* Notes the share's list, and returns the one that this very read met last, or NULL. */
static const Holder *swap_credited_list(History *history, const RegionAccess *read,
                                        const Share *share)
{
    if (!history->racers)
        history->racers = g_hash_table_new_full(NULL, NULL, NULL, racer_free);
    const Racer *before = g_hash_table_lookup(history->racers, read->step);
    bool is_same = before && before->first == read->first && before->last == read->last &&
                   regions_are_identical(before->region, share->region);
    const Holder *credited = is_same ? before->credited : NULL;
    Racer now = {share->owner, region_ref(share->region), read->first, read->last};
    g_hash_table_insert(history->racers, read->step, g_memdup2(&now, sizeof now));
    return credited;
}

static bool can_look(History *history, guint times)
{
    bool can = times <= history->looks_left;
    history->looks_left -= can ? times : 0;
    return can;
}

static void pass_over(Holder *holder)
{
    for (; holder && !holder->passed_over; holder = holder->next) {
        holder->passed_over = true;
        if (holder->draft)
            holder->draft->version.crowded = true;
    }
}

static void read_share(History *history, const RegionAccess *read, const Share *share, bool raced)
{
    Holder *first = holder_of(history, share);
    const Holder *credited = raced && first->next ? swap_credited_list(history, read, share) : NULL;
    guint looks = 0;
    for (Holder *holder = first; holder && holder != credited; holder = holder->next) {
        if (++looks > FEW_CANDIDATES && !can_look(history, 1)) {
            pass_over(holder);
            return;
        }
        Draft *draft = draft_to_read(history, holder, share->region);
        if (!draft)
            continue;
        draft->version.ambiguous |= raced;
        if (draft->version.producer == read->step)
            draft->version.read_back = true;
        else
            add_use(history, draft, read, share->region)->ambiguous |= raced || first->next;
    }
}

guint history_read(History *history, const RegionAccess *read, bool ambiguous)
{
    history->looks_left += ambiguous ? 0 : LOOKS_EARNED;
    bool plain = !ambiguous && region_is_exact(read->region);
    g_autoptr(Region) fresh =
        plain ? rereads_narrow(&history->rereads, read->step, read->region, read->last)
              : region_ref(read->region);
    g_autoptr(GArray) shares = owner_map_find(history->holders, fresh);
    FOR_EACH_VALUE (Share, share, shares)
        read_share(history, read, share, ambiguous);
    if (plain)
        rereads_note_read(&history->rereads, read->step, read->region, shares->len);
    return shares->len;
}

static void gain(Draft *draft, const Region *region)
{
    if (__builtin_add_overflow(draft->live, region_elements(region), &draft->live))
        draft->live = INT64_MAX;
}

static void displace(const GArray *shares, const RegionAccess *by)
{
    FOR_EACH_VALUE (Share, share, shares) {
        for (const Holder *holder = share->owner; holder; holder = holder->next) {
            Draft *draft = holder->draft;
            if (!draft || draft->live == INT64_MAX || !region_is_exact(share->region))
                continue;
            draft->live -= region_elements(share->region);
            if (draft->live == 0) {
                draft->version.overwritten = by->last;
                draft->version.overwritten_by = by->step;
            }
        }
    }
}

static bool is_candidate(const Holder *holder, const Draft *draft)
{
    for (int i = 0; holder && i < MAX_CANDIDATES_SEARCHED; i++, holder = holder->next)
        if (holder->draft == draft)
            return true;
    return false;
}

static bool replaces(const GArray *shares, const Draft *draft)
{
    FOR_EACH_VALUE (Share, share, shares)
        if (is_candidate(share->owner, draft))
            return true;
    return false;
}

static Draft *draft_to_write(History *history, const RegionAccess *write, const GArray *replaced)
{
    Draft *draft = g_hash_table_lookup(history->latest, write->step);
    if (!draft || draft->sealed || draft->version.overwritten != TIME_NEVER ||
        (draft->version.uses && replaces(replaced, draft))) {
        draft = add_draft(history, write->step, write->first);
        g_hash_table_insert(history->latest, write->step, draft);
    }
    FOR_EACH_VALUE (Share, share, replaced) {
        const Draft *old = holder_of(history, share)->draft;
        draft->replaces_own |= old && old != draft && old->version.producer == write->step;
    }
    draft->grew_after_use |= draft->version.uses != NULL;
    draft->version.last = MAX(draft->version.last, write->last);
    draft->version.seconds += write->seconds;
    return draft;
}

static void add_candidate(History *history, Draft *draft, Region *region, bool raced)
{
    g_autoptr(GArray) shares = owner_map_find(history->holders, region);
    if (shares->len > FEW_CANDIDATES && !can_look(history, shares->len)) {
        FOR_EACH_VALUE (Share, share, shares)
            pass_over(share->owner);
        owner_map_assign(history->holders, region, &draft->alone);
        gain(draft, region);
        draft->version.crowded = true;
        return;
    }
    FOR_EACH_VALUE (Share, share, shares) {
        Holder *before = holder_of(history, share);
        if (raced && before->draft)
            before->draft->version.ambiguous = true;
        if (is_candidate(before, draft))
            continue;
        Holder *list = g_memdup2(&(Holder){draft, .next = before}, sizeof *list);
        g_ptr_array_add(history->lists, list);
        owner_map_assign(history->holders, share->region, list);
        gain(draft, share->region);
    }
    draft->version.ambiguous |= raced;
}

Version *history_write(History *history, const RegionAccess *write, Region *contested)
{
    if (!write->region)
        return NULL;
    history->looks_left += LOOKS_EARNED;
    rereads_note_change(&history->rereads, write->region);
    g_autoptr(Region) sure = region_difference(write->region, contested);
    bool exact = region_is_exact(write->region) && region_is_exact(sure);
    g_autoptr(GArray) replaced = owner_map_find(history->holders, sure);
    Draft *draft = draft_to_write(history, write, replaced);
    if (exact) {
        gain(draft, sure);
        displace(replaced, write);
        owner_map_assign(history->holders, sure, &draft->alone);
    } else {
        add_candidate(history, draft, sure, false);
    }
    if (contested)
        add_candidate(history, draft, contested, true);
    return &draft->version;
}

void history_drop(History *history, const RegionAccess *cut)
{
    g_autoptr(GArray) dropped = owner_map_find(history->holders, cut->region);
    displace(dropped, cut);
    rereads_note_change(&history->rereads, cut->region);
    owner_map_assign(history->holders, cut->region, &history->fill);
}

GPtrArray *history_finish(History *history)
{
    owner_map_free(history->holders);
    FOR_EACH (Draft, draft, history->versions) {
        if (draft->written)
            draft->version.region = region_builder_finish(g_steal_pointer(&draft->written));
        draft->version.ambiguous |= draft->version.crowded;
        FOR_EACH (DraftUse, use, draft->version.uses) {
            use->use.ambiguous |= draft->version.crowded;
            use->use.region = region_builder_finish(g_steal_pointer(&use->read));
            /* It may have been among what a later read did not look up. */
            Time again = rereads_last(&history->rereads, use->use.reader);
            use->use.last = MAX(use->use.last, MIN(again, draft->version.overwritten));
        }
    }
    rereads_clear(&history->rereads);
    g_hash_table_unref(history->latest);
    g_hash_table_unref(history->uses);
    g_ptr_array_unref(history->lists);
    g_clear_pointer(&history->racers, g_hash_table_unref);
    GPtrArray *versions = history->versions;
    g_free(history);
    return versions;
}

void version_free(Version *version)
{
    FOR_EACH (Use, use, version->uses) {
        region_unref(use->region);
        g_free(use);
    }
    g_clear_pointer(&version->uses, g_ptr_array_unref);
    region_unref(version->region);
    g_free(version);
}

bool version_grew_after_use(const Version *version)
{
    return ((const Draft *)version)->grew_after_use;
}
