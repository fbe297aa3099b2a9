/* The lines of source behind an access. */
#include "model/workflow.h"

const Site *operation_site(const Workflow *workflow, const Operation *operation)
{
    return operation->site ? sites_at(workflow->sites, operation->site) : NULL;
}

void site_tallies_add(GArray *tallies, const Site *site, Tally calls)
{
    if (!site)
        return;
    for (guint i = tallies->len; i-- > 0;) {
        SiteTally *tally = &g_array_index(tallies, SiteTally, i);
        if (tally->site == site) {
            tally->calls.count += calls.count;
            tally->calls.bytes += calls.bytes;
            tally->calls.busy += calls.busy;
            return;
        }
    }
    g_array_append_vals(tallies, &(SiteTally){site, calls}, 1);
}

/* Tiny calls cost more around them than inside. This is the least that Python's libraries take. */
#define AROUND_A_CALL (5 * TIME_SECOND / 1000000)

Time tally_weight(Tally calls)
{
    return calls.busy + calls.count * AROUND_A_CALL;
}

static int compare_tallies(const void *first, const void *second)
{
    return COMPARE(tally_weight(((const SiteTally *)second)->calls),
                   tally_weight(((const SiteTally *)first)->calls));
}

void site_tallies_rank(GArray *tallies)
{
    g_array_sort(tallies, compare_tallies);
}

void access_tally_sites(const Workflow *workflow, const Access *access, enum trace_action action,
                        GArray *tallies)
{
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        Time busy = (Time)((double)operation->seconds * (double)TIME_SECOND);
        if (operation->action == action)
            site_tallies_add(tallies, operation_site(workflow, operation),
                             (Tally){operation->calls, operation->bytes, busy});
    }
}

const Site *access_site(const Workflow *workflow, const Access *access, enum trace_action action)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(SiteTally));
    access_tally_sites(workflow, access, action, tallies);
    site_tallies_rank(tallies);
    return tallies->len ? g_array_index(tallies, SiteTally, 0).site : NULL;
}
