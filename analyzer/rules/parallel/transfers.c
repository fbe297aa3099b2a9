#include "rules/parallel/transfers.h"

#include <inttypes.h>

int64_t transfers_requests(const Division *division)
{
    const Access *access = division->access;
    const Traffic *traffic = &access->traffic;
    int64_t logical = traffic->of[division->action][TRACE_RAW].count;
    if (division->total.bytes == access->calls[division->action].bytes)
        return logical;
    /* The pieces of its collective calls are among the logical ones, but make few system calls. */
    int64_t physical = traffic->system_calls[division->action];
    return physical ? MIN(physical, logical) : division->total.calls;
}

static void describe_shares(Finding *finding, const Division *division)
{
    const RankShare *first = &g_array_index(division->shares, RankShare, 0);
    g_autofree char *where = region_describe(first->region);
    finding_add_evidence(finding, "Rank %d has %s, stored in pieces of %s between other ranks'.",
                         first->process->rank, where,
                         say_bytes((int64_t)division_piece_bytes(division)).text);
}

Finding *transfers_add_finding(Inquiry *inquiry, const Division *division)
{
    Access *access = division->access;
    int action = division->action;
    int64_t requests = transfers_requests(division);
    int64_t system_calls = access->traffic.system_calls[action];
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    finding_add_step(finding, access->step);
    finding_add_dataset(finding, access->dataset);
    finding_add_evidence(finding, "Its %s took %s, summed over the ranks.",
                         say_count(division->total.calls, "call").text,
                         say_seconds(division->total.seconds).text);
    if (system_calls)
        finding_add_evidence(finding, "%s reached the file system.",
                             say_count(system_calls, "request").text);
    json_object_set_new(finding->details, "ranks", json_integer(division->shares->len));
    json_object_set_new(finding->details, "requests", json_integer(requests));
    json_object_set_new(finding->details, "system_calls",
                        system_calls ? json_integer(system_calls) : json_null());
    if (!division_interleaves(division, inquiry->facts))
        return finding;

    describe_shares(finding, division);
    double left = cost_of_collective(division->total.bytes);
    finding_save_transfers(finding, access, action, division->total.seconds - left, 0);
    finding->seconds_at_scale = cost_at_scale(requests, 0);
    return finding;
}

typedef struct {
    struct trace_slab slab;
    int count;
} Slabs;

static bool take_slab(const struct trace_slab *slab, void *context)
{
    Slabs *slabs = context;
    slabs->slab = *slab;
    return ++slabs->count == 1;
}

/* A Python slice: `count` elements from `start`, `step` apart. */
typedef struct {
    int64_t start, count, step;
} Slice;

static int slices_of(const RankShare *share, Slice slices[TRACE_MAX_RANK])
{
    Slabs slabs = {0};
    if (!region_is_exact(share->region) || !region_foreach_slab(share->region, take_slab, &slabs))
        return 0;
    for (int axis = 0; axis < slabs.slab.rank; axis++) {
        const struct trace_span *span = &slabs.slab.spans[axis];
        bool solid = span->count == 1 || span->stride == span->block;
        if (!solid && span->block > 1)
            return 0;
        slices[axis] = (Slice){span->start, span->count * span->block, solid ? 1 : span->stride};
    }
    return slabs.slab.rank;
}

static void spell_bound(GString *text, int64_t base, int64_t shift)
{
    if (shift > 1)
        g_string_append_printf(text, "%" PRId64 " * ", shift);
    g_string_append(text, shift ? "rank" : "");
    if (base || !shift)
        g_string_append_printf(text, shift ? " + %" PRId64 : "%" PRId64, base);
}

static void spell_slice(GString *text, Slice first, int64_t shift, int64_t length)
{
    if (!shift && first.count == length) {
        g_string_append_c(text, ':');
        return;
    }
    spell_bound(text, first.start, shift);
    g_string_append_c(text, ':');
    if (first.start + first.count * first.step < length)
        spell_bound(text, first.start + first.count * first.step, shift);
    if (first.step > 1)
        g_string_append_printf(text, ":%" PRId64, first.step);
}

char *transfers_slices(const Division *division)
{
    Slice first[TRACE_MAX_RANK] = {0}, next[TRACE_MAX_RANK] = {0};
    int64_t shifts[TRACE_MAX_RANK] = {0};
    const Dataset *dataset = division->access->dataset;
    int axes = slices_of(&g_array_index(division->shares, RankShare, 0), first);
    bool regular = axes > 0 && axes == dataset->rank;
    for (guint rank = 0; regular && rank < division->shares->len; rank++) {
        const RankShare *share = &g_array_index(division->shares, RankShare, rank);
        regular = share->process->rank == (int)rank && slices_of(share, next) == axes;
        for (int axis = 0; regular && axis < axes; axis++) {
            if (rank == 1)
                shifts[axis] = next[axis].start - first[axis].start;
            regular = shifts[axis] >= 0 && next[axis].count == first[axis].count &&
                      next[axis].step == first[axis].step &&
                      next[axis].start == first[axis].start + rank * shifts[axis];
        }
    }
    if (!regular)
        return g_strdup("[mine]");
    GString *text = g_string_new("[");
    for (int axis = 0; axis < axes; axis++) {
        spell_slice(text, first[axis], shifts[axis], dataset->shape[axis]);
        g_string_append(text, axis + 1 < axes ? ", " : "]");
    }
    return g_string_free(text, FALSE);
}
