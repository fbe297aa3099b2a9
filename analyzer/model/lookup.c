/* Finding files, datasets and accesses by what the trace calls them. */
#include "base/search.h"
#include "model/store.h"

#include <string.h>

/* Looking through so many is quicker than a table, which misses the cache in a large workflow. */
enum { FEW_ACCESSES = 4 };

typedef struct {
    Time since;
    void *holder;
} Tenure;

/* Who held a name over time: a path within a host, or a dataset's name within a file. */
typedef struct {
    const void *scope; /* an interned host, NULL for all hosts, or a File */
    const char *name;
    GArray *tenures; /* by time */
} NameHistory;

static guint mix(uint64_t a, uint64_t b)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    return (guint)(((a * odd + b) * odd) >> 32);
}

static guint history_hash(const void *key)
{
    const NameHistory *history = key;
    return mix((uintptr_t)history->scope, g_str_hash(history->name));
}

static gboolean history_equal(const void *first, const void *second)
{
    const NameHistory *a = first, *b = second;
    return a->scope == b->scope && strcmp(a->name, b->name) == 0;
}

static void history_free(void *pointer)
{
    NameHistory *history = pointer;
    g_array_unref(history->tenures);
    g_free(history);
}

static guint token_hash(const void *key)
{
    const Dataset *dataset = key;
    return mix((uintptr_t)dataset->file, (uint64_t)dataset->token);
}

static gboolean token_equal(const void *first, const void *second)
{
    const Dataset *a = first, *b = second;
    return a->file == b->file && a->token == b->token;
}

static guint access_hash(const void *key)
{
    const Access *access = key;
    return mix((uintptr_t)access->step, (uintptr_t)access->dataset);
}

static gboolean access_equal(const void *first, const void *second)
{
    const Access *a = first, *b = second;
    return a->step == b->step && a->dataset == b->dataset;
}

void store_init_indexes(struct WorkflowStore *store)
{
    store->histories = g_hash_table_new_full(history_hash, history_equal, history_free, NULL);
    store->tokens = g_hash_table_new(token_hash, token_equal);
    store->former_holders =
        g_hash_table_new_full(token_hash, token_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    store->accesses = g_hash_table_new(access_hash, access_equal);
}

void store_free_indexes(struct WorkflowStore *store)
{
    g_hash_table_unref(store->histories);
    g_hash_table_unref(store->tokens);
    g_hash_table_unref(store->former_holders);
    g_hash_table_unref(store->accesses);
}

static guint tenures_begun(const GArray *tenures, Time time)
{
    return values_count_at_most(tenures, offsetof(Tenure, since), time);
}

static void add_tenure(Workflow *workflow, const void *scope, const char *name, Tenure tenure)
{
    NameHistory *history =
        g_hash_table_lookup(workflow->store->histories, &(NameHistory){scope, name, NULL});
    if (!history) {
        history = g_new(NameHistory, 1);
        *history = (NameHistory){scope, workflow_intern(workflow, name),
                                 g_array_sized_new(FALSE, FALSE, sizeof(Tenure), 1)};
        g_hash_table_add(workflow->store->histories, history);
    }
    g_array_insert_val(history->tenures, tenures_begun(history->tenures, tenure.since), tenure);
}

static void *holder_at(const Workflow *workflow, const void *scope, const char *name, Time time)
{
    NameHistory *history =
        g_hash_table_lookup(workflow->store->histories, &(NameHistory){scope, name, NULL});
    guint begun = history ? tenures_begun(history->tenures, time) : 0;
    return begun ? g_array_index(history->tenures, Tenure, begun - 1).holder : NULL;
}

void workflow_index_path(Workflow *workflow, const char *host, const char *path, File *file,
                         Time since)
{
    add_tenure(workflow, workflow_intern(workflow, host), path, (Tenure){since, file});
}

File *workflow_file_at(const Workflow *workflow, const char *path, const Process *process,
                       Time time)
{
    const char *hosts[] = {process->host, process->machine, NULL};
    File *file = NULL;
    for (size_t i = 0; !file && i < G_N_ELEMENTS(hosts); i++)
        file = holder_at(workflow, hosts[i], path, time);
    return file;
}

void workflow_index_name(Workflow *workflow, Dataset *dataset, const char *name, Time since)
{
    if (holder_at(workflow, dataset->file, name, since) != dataset)
        add_tenure(workflow, dataset->file, name, (Tenure){since, dataset});
}

Dataset *workflow_dataset_named(const Workflow *workflow, const File *file, const char *name,
                                Time time)
{
    Dataset *dataset = holder_at(workflow, file, name, time);
    if (!dataset) { /* One that nobody traced created was there before it was first seen. */
        NameHistory *history =
            g_hash_table_lookup(workflow->store->histories, &(NameHistory){file, name, NULL});
        Dataset *first = history ? g_array_index(history->tenures, Tenure, 0).holder : NULL;
        return first && !first->creator ? first : NULL;
    }
    return time < dataset->deleted ? dataset : NULL;
}

void workflow_index_token(Workflow *workflow, Dataset *dataset)
{
    Dataset *latest = g_hash_table_lookup(workflow->store->tokens, dataset);
    if (latest == dataset)
        return;
    dataset->earlier = latest;
    g_hash_table_add(workflow->store->tokens, dataset);
    if (!latest)
        return;
    GPtrArray *former = g_hash_table_lookup(workflow->store->former_holders, latest);
    if (!former) {
        former = g_ptr_array_new();
        g_hash_table_insert(workflow->store->former_holders, latest, former);
    }
    g_ptr_array_add(former, latest);
}

Dataset *workflow_dataset_at(const Workflow *workflow, const File *file, int64_t token, Time time)
{
    Dataset wanted = {.file = (File *)file, .token = token};
    Dataset *dataset = g_hash_table_lookup(workflow->store->tokens, &wanted);
    if (!dataset || !dataset->earlier || time >= dataset->created)
        return dataset;
    const GPtrArray *former = g_hash_table_lookup(workflow->store->former_holders, dataset);
    guint created = list_count_at_most(former, offsetof(Dataset, created), time);
    return g_ptr_array_index(former, created ? created - 1 : 0);
}

Access *workflow_find_access(const Workflow *workflow, const Step *step, const Dataset *dataset)
{
    if (list_length(dataset->accesses) > FEW_ACCESSES) {
        Access wanted = {.step = (Step *)step, .dataset = (Dataset *)dataset};
        return g_hash_table_lookup(workflow->store->accesses, &wanted);
    }
    FOR_EACH (Access, access, dataset->accesses)
        if (access->step == step)
            return access;
    return NULL;
}

Access *workflow_access(Workflow *workflow, Step *step, Dataset *dataset)
{
    Access *access = workflow_find_access(workflow, step, dataset);
    if (access)
        return access;
    access = g_new0(Access, 1);
    access->step = step;
    access->dataset = dataset;
    access->first = access->opened = TIME_NEVER;
    list_add(&dataset->accesses, access);
    if (dataset->accesses->len == FEW_ACCESSES + 1) {
        FOR_EACH (Access, each, dataset->accesses)
            g_hash_table_add(workflow->store->accesses, each);
    } else if (dataset->accesses->len > FEW_ACCESSES) {
        g_hash_table_add(workflow->store->accesses, access);
    }
    if (dataset->kind != DATASET_ATTRIBUTES)
        g_ptr_array_add(workflow->accesses, access);
    return access;
}
