#include "facts/gaps.h"

#include "facts/effort.h"
#include "facts/typical.h"

/* A gap may be this much longer than is typical, on a slower machine or with another release. */
#define TOLERANCE 4

/* Moving an attribute's value costs the library as much as so many lookups. */
#define ATTRIBUTE_LOOKUPS 2

/* Most of an opening's cost comes as it opens. */
#define CLOSING_SHARE 0.2
#define OUTSIDE_SHARE 0.1 /* of netCDF's, before it opens and after it closes */

/* Of an opening, or of one action of an access. */
typedef struct {
    Around typical;
    double timed; /* calls that lie in its gaps, and whose time is known */
    double short_gaps, long_gaps;
    double typical_in_long; /* what the long gaps typically hold of it */
    double most;            /* that it can have taken; 0: no bound */
} Account;

/* A run of calls, or the moment at which a file opens or closes. */
typedef struct {
    const Process *process;
    Account *account;
    Time began, ended;
    double expected; /* in the gaps before and after it, together */
    double within;   /* expected between its calls */
    double busy;     /* inside them */
} Event;

typedef struct {
    Account *transfers[2], *openings; /* by action, and by the owner's index */
} Gaps;

static double sum_of(Around around)
{
    return around.opening + around.filter + around.rest;
}

static void charge(Account *account, double gap, double expected, bool is_short)
{
    *(is_short ? &account->short_gaps : &account->long_gaps) += gap;
    if (!is_short)
        account->typical_in_long += expected;
}

static double typical_of(const Operation *operation, const Overheads *overheads)
{
    return operation->calls * overheads->call[operation->action != TRACE_READ] +
           (double)operation_pieces(operation) * overheads->piece +
           (double)operation->bytes * overheads->byte;
}

/* Resizing goes with the writes. */
static bool is_call(const Operation *operation, int action)
{
    return (operation->action == TRACE_READ) == (action == TRACE_READ) &&
           (operation->route == ROUTE_SELECTION || operation->route == ROUTE_CHUNK);
}

static Account account_of_transfers(const Access *access, int action)
{
    const Overheads *overheads = overheads_of_access(access);
    Account account = {0};
    FOR_EACH_VALUE (Operation, operation, access->operations)
        if (is_call(operation, action))
            account.typical.rest += typical_of(operation, overheads);
    if (access->dataset->file->format->is_store)
        account.typical.filter = access_typical_filtering(access, action);
    if (action == access_main_action(access) && !overheads->opens_all) {
        account.typical.opening = (double)access->opens * overheads->dataset;
        account.timed = time_seconds(access->open_time);
    }
    return account;
}

/* In f["x"][indices], all that lies between the lookup and the call is the building of its list,
 * however slow the machine. */
static double seconds_listing(const Workflow *workflow, const Access *access,
                              const Operation *first)
{
    const Site *site = operation_site(workflow, first), *lookup = access->opened_at;
    bool on_one_line =
        site && lookup && site->frame && site->frame->line && site->frame == lookup->frame;
    return on_one_line && access->opens == 1 && operation_pieces(first) > 0
               ? time_seconds(first->began - access->opened)
               : 0;
}

static void add_transfers(Gaps *gaps, GArray *events, const Workflow *workflow,
                          const Access *access, int action)
{
    Account fresh = account_of_transfers(access, action);
    if (fresh.typical.rest <= 0)
        return;
    const Overheads *overheads = overheads_of_access(access);
    Account *account = &gaps->transfers[action][access->index];
    *account = fresh;
    double scale = (sum_of(fresh.typical) + fresh.timed) / fresh.typical.rest;
    Event *last = NULL;
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        double expected = is_call(operation, action) ? scale * typical_of(operation, overheads) : 0;
        if (expected <= 0)
            continue;
        if (operation->calls == 0 && last) {
            last->expected += expected;
            continue;
        }
        double of_one = expected / MAX(1, operation->calls);
        Event event = {.process = workflow_thread(workflow, operation->thread)->process,
                       .account = account,
                       .began = operation->began,
                       .ended = operation->ended,
                       .expected = last ? of_one
                                        : MAX(of_one, seconds_listing(workflow, access, operation)),
                       .within = expected - of_one,
                       .busy = operation->seconds};
        last = &g_array_index(g_array_append_val(events, event), Event, events->len - 1);
    }
}

static void add_opening(Gaps *gaps, GArray *events, const Opening *opening)
{
    const Overheads *overheads = overheads_of_opening(opening);
    if (overheads->file <= 0 || opening->mode & TRACE_MODE_INHERITED)
        return;
    int64_t attributes =
        opening->attributes[TRACE_READ].count + opening->attributes[TRACE_WRITE].count;
    Account fresh = {
        .typical.rest =
            overheads->file +
            (double)(opening->lookups.count + ATTRIBUTE_LOOKUPS * attributes) * overheads->lookup,
        .timed = time_seconds(opening_busy(opening)),
    };
    if (overheads->opens_all) {
        fresh.typical.rest += (double)opening->datasets.count * overheads->dataset;
        fresh.timed += time_seconds(opening->datasets.busy);
        /* netCDF and xarray do nearly all their work on a file while it is open. */
        fresh.most = MAX(0, time_seconds(opening->closed - opening->opened) - fresh.timed) +
                     OUTSIDE_SHARE * overheads->file;
    }
    fresh.timed += time_seconds(opening->sniffed);
    Account *account = &gaps->openings[opening->index];
    *account = fresh;
    double expected = fresh.typical.rest + fresh.timed;
    Event both[] = {
        {opening->process, account, opening->opened, opening->opened,
         .expected = (1 - CLOSING_SHARE) * expected},
        {opening->process, account, opening->closed, opening->closed,
         .expected = CLOSING_SHARE * expected},
    };
    g_array_append_vals(events, both, G_N_ELEMENTS(both));
}

static int compare_events(const void *first, const void *second)
{
    const Event *a = first, *b = second;
    return a->process != b->process ? COMPARE(a->process->index, b->process->index)
                                    : COMPARE(a->began, b->began);
}

/* Neighbours share the gap between them. One of them may be missing. */
static void share_gap(const Event *before, const Event *after, Time from, Time to)
{
    double gap = time_seconds(MAX(0, to - from));
    double both = (before ? before->expected : 0) + (after ? after->expected : 0);
    const Event *neighbours[] = {before, after};
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++)
        if (neighbours[i])
            charge(neighbours[i]->account, gap * neighbours[i]->expected / both,
                   neighbours[i]->expected / 2, gap <= TOLERANCE * both / 2);
}

/* The calls of a loop over several datasets make runs that overlap, and these share the idle time.
 * Only the first and the last event have a gap outside. */
static void share_idle(const Event *first, const Event *end, const Event *last)
{
    double idle = time_seconds(last->ended - first->began), all = 0;
    for (const Event *event = first; event < end; event++) {
        idle -= event->busy;
        all += event->within + (event == first ? 0 : event->expected);
    }
    for (const Event *event = first; event < end && all > 0; event++) {
        double expected = event->within + (event == first ? 0 : event->expected);
        charge(event->account, MAX(0, idle) * expected / all, expected, idle <= TOLERANCE * all);
    }
}

/* Threads count together: Zarr and Dask hand the calls of one line to many. */
static void walk(const Step *step, GArray *events)
{
    g_array_sort(events, compare_events);
    /* A program is cut at its calls, and the work around them may lie beyond the cut. */
    Time began = step->is_part ? 0 : step->began, ended = step->is_part ? TIME_NEVER : step->ended;
    const Event *last = NULL;
    for (guint next = 0; next < events->len;) {
        const Event *first = &g_array_index(events, Event, next), *event = first;
        const Event *end = first + (events->len - next);
        const Process *process = first->process;
        share_gap(last, first, last ? last->ended : MAX(began, process->began), first->began);
        for (last = event++; event < end && event->process == process && event->began < last->ended;
             event++)
            last = event->ended >= last->ended ? event : last;
        share_idle(first, event, last);
        if (event == end || event->process != process) {
            share_gap(last, NULL, last->ended, MIN(ended, process->ended));
            last = NULL;
        }
        next += (guint)(event - first);
    }
}

static void *find_gaps(const Facts *facts)
{
    Gaps *gaps = g_new(Gaps, 1);
    gaps->openings = g_new0(Account, facts->workflow->opening_count);
    for (int action = TRACE_READ; action <= TRACE_WRITE; action++)
        gaps->transfers[action] = g_new0(Account, facts->workflow->access_count);
    FOR_EACH (Step, step, facts->workflow->steps) {
        g_autoptr(GArray) events = g_array_new(false, false, sizeof(Event));
        FOR_EACH (Access, access, step->accesses)
            for (int action = TRACE_READ; action <= TRACE_WRITE; action++)
                add_transfers(gaps, events, facts->workflow, access, action);
        FOR_EACH (Opening, opening, step->openings)
            add_opening(gaps, events, opening);
        walk(step, events);
    }
    return gaps;
}

static void gaps_free(void *pointer)
{
    Gaps *gaps = pointer;
    g_free(gaps->transfers[TRACE_READ]);
    g_free(gaps->transfers[TRACE_WRITE]);
    g_free(gaps->openings);
    g_free(gaps);
}

static const Fact gaps_fact = {find_gaps, gaps_free};

/* How much of long gaps to take for the library's. A busy machine stretches its work past any
 * tolerance, so the share falls off smoothly, down to the typical time. */
static double taper(double gaps, double typical)
{
    if (typical <= 0 || gaps <= TOLERANCE * typical)
        return typical <= 0 ? 0 : gaps;
    return typical * MAX(1, TOLERANCE * TOLERANCE * typical / gaps);
}

/* The work need not be spread evenly: Zarr packs ten chunks before it writes the first. So what the
 * short gaps lack of the typical time is sought in the long ones. */
static Around settle(const Account *account)
{
    if (account->typical.rest <= 0)
        return (Around){0};
    Around typical = account->typical;
    double lacking = sum_of(typical) + account->timed - account->short_gaps;
    double timed = CLAMP(lacking - sum_of(typical), 0, account->long_gaps);
    double in_long =
        MIN(account->long_gaps, MAX(account->typical_in_long,
                                    timed + taper(account->long_gaps - timed, lacking - timed)));
    /* Beside a long flush, any gap looks short. */
    double scale =
        CLAMP((account->short_gaps + in_long - account->timed) / sum_of(typical), 0, 2 * TOLERANCE);
    if (account->most > 0)
        scale = MIN(scale, account->most / sum_of(typical));
    return (Around){scale * typical.opening, scale * typical.filter, scale * typical.rest};
}

Around around_transfers(const Facts *facts, const Access *access, int action)
{
    const Gaps *gaps = facts_get(facts, &gaps_fact);
    return settle(&gaps->transfers[action][access->index]);
}

double around_opening(const Facts *facts, const Opening *opening)
{
    const Gaps *gaps = facts_get(facts, &gaps_fact);
    return settle(&gaps->openings[opening->index]).rest;
}

double around_step(const Facts *facts, const Step *step)
{
    double seconds = 0;
    FOR_EACH (Access, access, step->accesses)
        for (int action = TRACE_READ; action <= TRACE_WRITE; action++)
            seconds += sum_of(around_transfers(facts, access, action));
    FOR_EACH (Opening, opening, step->openings)
        seconds += around_opening(facts, opening);
    return seconds;
}
