/* costly-index: pandas has PyTables index a table's columns at every write. */
#include "findings/savings.h"
#include "model/housekeeping.h"
#include "rules/rule.h"

#include <string.h>

typedef struct {
    Time time;
    bool of_index;
} Write;

static int compare_writes(const void *first, const void *second)
{
    return COMPARE(((const Write *)first)->time, ((const Write *)second)->time);
}

/* The indexes of /group/table lie below /group/_i_table. */
static const Dataset *table_of(const Workflow *workflow, const Access *index)
{
    const char *name = index->dataset->name, *mark = strstr(name, "/_i_");
    const char *table = mark + strlen("/_i_");
    g_autofree char *path =
        g_strdup_printf("%.*s/%.*s", (int)(mark - name), name, (int)strcspn(table, "/"), table);
    return workflow_dataset_named(workflow, index->dataset->file, path, index->last);
}

static void add_writes(GArray *writes, const Access *access, bool of_index)
{
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        int64_t gaps = MAX(1, operation->calls - 1);
        /* The calls of a run are taken to be evenly spread. */
        for (int64_t call = 0; operation->action == TRACE_WRITE && call < operation->calls;
             call++) {
            Time time = operation->ended - (operation->ended - operation->began) / gaps * call;
            g_array_append_vals(writes, &(Write){time, of_index}, 1);
        }
    }
}

/* Sorting lies between the calls. So all counts from a write of the table to the last write of an
 * index before the table's next. */
static double seconds_indexing(const Access *table, const GPtrArray *indexes, int64_t *rounds)
{
    g_autoptr(GArray) writes = g_array_new(false, false, sizeof(Write));
    add_writes(writes, table, false);
    FOR_EACH (Access, index, indexes)
        add_writes(writes, index, true);
    g_array_sort(writes, compare_writes);
    Time sum = 0;
    FOR_EACH_VALUE (Write, write, writes) {
        if (write_index && write->of_index) {
            sum += write->time - write[-1].time;
            *rounds += !write[-1].of_index;
        }
    }
    return time_seconds(sum);
}

static bool is_queried(const GPtrArray *indexes)
{
    FOR_EACH (Access, index, indexes)
        FOR_EACH (Access, other, index->dataset->accesses)
            if (other->read && !other->written)
                return true;
    return false;
}

static void judge(Inquiry *inquiry, Access *table, const GPtrArray *indexes)
{
    Step *step = table->step;
    int64_t rounds = 0;
    double seconds = seconds_indexing(table, indexes, &rounds);
    bool queried = is_queried(indexes);
    seconds *= queried ? 1 - 1 / (double)MAX(1, rounds) : 1;
    if (seconds <= threshold(inquiry, INDEX_MIN_SHARE) * time_seconds(step->ended - step->began))
        return;
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_LIKELY);
    finding_add_step(finding, step);
    finding_add_dataset(finding, table->dataset);
    finding_save_waiting(finding, step, seconds);
    finding->message =
        g_strdup_printf("%s spends about %s on the indexes of %s.", say_step(step),
                        say_seconds(seconds).text, say_dataset(inquiry->workflow, table->dataset));
    finding_add_evidence(finding,
                         queried ? "They are brought up to date after each of %s."
                                 : "No query reads them. They are built after %s.",
                         say_count(rounds, "write").text);
    if (!queried)
        finding_add_unseen(finding, "Queries that come after this run.");
    finding_advise(finding, (Advice){.kind = ADVICE_SKIP_INDEX, .flags = queried});
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Step, step, inquiry->workflow->steps) {
        g_autoptr(GHashTable) by_table =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
        FOR_EACH (Access, access, step->accesses) {
            if (!access->written || !dataset_is_table_index(access->dataset))
                continue;
            const Dataset *table = table_of(inquiry->workflow, access);
            if (!g_hash_table_contains(by_table, table))
                g_hash_table_insert(by_table, (void *)table, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(by_table, table), access);
        }
        FOR_EACH (Access, access, step->accesses)
            if (access->written && g_hash_table_contains(by_table, access->dataset))
                judge(inquiry, access, g_hash_table_lookup(by_table, access->dataset));
    }
}

const Rule costly_index_rule = {
    .name = "costly-index",
    .finds = "pandas or PyTables spends much time on a table's indexes",
    .advises = "Index once at the end, or not at all",
    .explanation =
        "Adds up the time from each write of a table to the last write of its indexes. If another "
        "step queries the table, building them once is not counted as waste.",
    .run = run,
};
