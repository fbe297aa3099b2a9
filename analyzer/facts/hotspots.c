#include "facts/hotspots.h"

#include "facts/overlap.h"

enum { MOST_HOTSPOTS = 20, MOST_SITES = 5 };

/* The time of one access's reads or writes, or of one opening. */
typedef struct {
    const Access *access;
    const Opening *opening;
    double seconds;
} Member;

typedef struct {
    Hotspot hotspot;
    GArray *members;
} Family;

typedef struct {
    GHashTable *by_key;
    GPtrArray *families;
} Census;

static File *file_of(const Member *member)
{
    File *file = member->opening ? member->opening->file : member->access->dataset->file;
    return file->whole ? file->whole : file;
}

static void add_member(Census *census, const File *file, const char *dataset, HotspotOp op,
                       Member member, const Spent *spent)
{
    g_autofree char *path = name_pattern(file->path);
    g_autofree char *name = name_pattern(dataset ? dataset : "");
    g_autofree char *key = g_strdup_printf("%d %s\n%s", op, path, name);
    Family *family = g_hash_table_lookup(census->by_key, key);
    if (!family) {
        family = g_new0(Family, 1);
        family->hotspot.op = op;
        family->members = g_array_new(false, false, sizeof(Member));
        g_ptr_array_add(census->families, family);
        g_hash_table_insert(census->by_key, g_steal_pointer(&key), family);
    }
    member.seconds = spent->total;
    g_array_append_val(family->members, member);
    spent_add(&family->hotspot.spent, spent);
}

static void add_step(Census *census, const Facts *facts, const Step *step)
{
    FOR_EACH (Access, access, step->accesses) {
        const Dataset *dataset = access->dataset;
        for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
            Spent spent = spent_on_transfers(facts, access, action);
            if (spent.total <= 0)
                continue;
            /* Opening a dataset only to look at it is part of opening its file. */
            if (access->calls[action].count > 0)
                add_member(census, dataset->file, dataset->name, (HotspotOp)action,
                           (Member){.access = access}, &spent);
            else
                add_member(census, dataset->file, NULL, HOTSPOT_OPEN, (Member){.access = access},
                           &spent);
        }
    }
    FOR_EACH (Opening, opening, step->openings) {
        Spent spent = spent_on_opening(facts, opening);
        const Dataset *array = opening->file->chunk_of;
        HotspotOp op = !array                             ? HOTSPOT_OPEN
                       : opening->mode & TRACE_MODE_WRITE ? HOTSPOT_WRITE
                                                          : HOTSPOT_READ;
        Member member = {.opening = opening};
        if (spent.total > 0)
            add_member(census, file_of(&member), array ? array->name : NULL, op, member, &spent);
    }
}

/* Each thing's seconds, to find the costliest. */
typedef struct {
    const void *thing;
    double seconds;
} Weighed;

typedef struct {
    GArray *all; /* Weighed */
    GHashTable *places;
} Scales;

static Scales scales_new(void)
{
    return (Scales){g_array_new(false, false, sizeof(Weighed)), g_hash_table_new(NULL, NULL)};
}

static void weigh(Scales *scales, const void *thing, double seconds)
{
    if (!thing)
        return;
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(scales->places, thing));
    if (!place) {
        place = g_array_append_vals(scales->all, &(Weighed){thing, 0}, 1)->len;
        g_hash_table_insert(scales->places, (void *)thing, GUINT_TO_POINTER(place));
    }
    g_array_index(scales->all, Weighed, place - 1).seconds += seconds;
}

static int compare_weighed(const void *first, const void *second)
{
    return COMPARE(((const Weighed *)second)->seconds, ((const Weighed *)first)->seconds);
}

/* Returns the things, the heaviest first. */
static GArray *scales_finish(Scales *scales)
{
    g_hash_table_unref(scales->places);
    g_array_sort(scales->all, compare_weighed);
    return scales->all;
}

static void weigh_calls(const Workflow *workflow, const Member *member, HotspotOp op, Scales *sites,
                        Scales *processes)
{
    if (member->opening) {
        weigh(sites, member->opening->site, member->seconds);
        weigh(processes, member->opening->process, member->seconds);
        return;
    }
    double whole = op == HOTSPOT_OPEN ? 0 : (double)tally_weight(member->access->calls[op]);
    FOR_EACH_VALUE (Operation, operation, member->access->operations) {
        if (operation->action != op || whole <= 0)
            continue;
        Tally calls = {.count = operation->calls,
                       .busy = (Time)((double)operation->seconds * (double)TIME_SECOND)};
        double seconds = member->seconds * (double)tally_weight(calls) / whole;
        weigh(sites, operation_site(workflow, operation), seconds);
        weigh(processes, workflow_thread(workflow, operation->thread)->process, seconds);
    }
}

static bool lists_line(const GPtrArray *sites, const Frame *frame)
{
    FOR_EACH (const Site, site, sites)
        if (site->frame->file == frame->file && site->frame->line == frame->line &&
            site->frame->function == frame->function)
            return true;
    return false;
}

static void find_sites_and_share(const Workflow *workflow, Family *family)
{
    Hotspot *hotspot = &family->hotspot;
    Scales site_scales = scales_new(), process_scales = scales_new();
    FOR_EACH_VALUE (Member, member, family->members)
        weigh_calls(workflow, member, hotspot->op, &site_scales, &process_scales);
    g_autoptr(GArray) sites = scales_finish(&site_scales);
    g_autoptr(GArray) processes = scales_finish(&process_scales);

    hotspot->sites = g_ptr_array_new();
    FOR_EACH_VALUE (Weighed, weighed, sites) {
        const Site *site = weighed->thing;
        if (site->frame && hotspot->sites->len < MOST_SITES &&
            !lists_line(hotspot->sites, site->frame))
            g_ptr_array_add(hotspot->sites, (void *)site);
    }

    /* The run waits for the costliest process at least, and for all that ran one after another. */
    g_autoptr(GArray) lives = g_array_new(false, false, sizeof(Stretch));
    FOR_EACH_VALUE (Weighed, weighed, processes) {
        const Process *process = weighed->thing;
        g_array_append_vals(lives, &(Stretch){process->began, process->ended, 1}, 1);
    }
    double seconds = MAX(hotspot->spent.total / (double)MAX(1, stretches_most_at_once(lives)),
                         processes->len ? g_array_index(processes, Weighed, 0).seconds : 0);
    hotspot->share = MIN(1, seconds / time_seconds(MAX(1, workflow->duration)));
}

static void count_opening(Hotspot *hotspot, const Opening *opening)
{
    hotspot->calls += !opening->sniffing;
    hotspot->attributes +=
        opening->attributes[TRACE_READ].count + opening->attributes[TRACE_WRITE].count;
    hotspot->flushes += opening->flushes.count;
}

static void describe(const Workflow *workflow, Family *family)
{
    Hotspot *hotspot = &family->hotspot;
    Scales scales = scales_new();
    FOR_EACH_VALUE (Member, member, family->members)
        weigh(&scales, file_of(member), member->seconds);
    g_autoptr(GArray) files = scales_finish(&scales);
    hotspot->file = (File *)g_array_index(files, Weighed, 0).thing;
    /* A file that is made anew is still the same one to its user. */
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_VALUE (Weighed, file, files)
        if (g_hash_table_add(paths, (char *)((const File *)file->thing)->path))
            name_cover(&hotspot->paths, ((const File *)file->thing)->path);
    hotspot->files = g_hash_table_size(paths);

    double most = 0;
    FOR_EACH_VALUE (Member, member, family->members) {
        if (hotspot->op == HOTSPOT_OPEN && member->opening)
            count_opening(hotspot, member->opening);
        if (hotspot->op == HOTSPOT_OPEN || member->opening)
            continue;
        if (member->access->dataset->name)
            name_cover(&hotspot->names, member->access->dataset->name);
        hotspot->calls += member->access->calls[hotspot->op].count;
        hotspot->bytes += member->access->calls[hotspot->op].bytes;
        if (file_of(member) == hotspot->file && member->seconds > most) {
            most = member->seconds;
            hotspot->dataset = member->access->dataset;
            hotspot->memory_type = member->access->memory_type;
        }
    }
    hotspot->cause = spent_largest(&hotspot->spent);
    find_sites_and_share(workflow, family);
}

static int compare_families(const void *first, const void *second)
{
    const Family *a = *(Family *const *)first, *b = *(Family *const *)second;
    return COMPARE(b->hotspot.spent.total, a->hotspot.spent.total);
}

static void family_free(void *pointer)
{
    g_array_unref(((Family *)pointer)->members);
    g_free(pointer);
}

static void hotspot_free(void *pointer)
{
    Hotspot *hotspot = pointer;
    g_ptr_array_unref(hotspot->sites);
    g_free(hotspot->paths);
    g_free(hotspot->names);
    g_free(hotspot);
}

static void *find_hotspots(const Facts *facts)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func(family_free);
    FOR_EACH (Step, step, facts->workflow->steps)
        if (!step->builds)
            add_step(&(Census){by_key, families}, facts, step);
    g_ptr_array_sort(families, compare_families);

    Hotspots *hotspots = g_new0(Hotspots, 1);
    hotspots->costliest = g_ptr_array_new_with_free_func(hotspot_free);
    FOR_EACH (Family, family, families) {
        spent_add(&hotspots->all, &family->hotspot.spent);
        if (family_index >= MOST_HOTSPOTS)
            continue;
        describe(facts->workflow, family);
        g_ptr_array_add(hotspots->costliest, g_memdup2(&family->hotspot, sizeof(Hotspot)));
    }
    return hotspots;
}

static void hotspots_free(void *pointer)
{
    g_ptr_array_unref(((Hotspots *)pointer)->costliest);
    g_free(pointer);
}

const Hotspots *facts_hotspots(const Facts *facts)
{
    static const Fact fact = {find_hotspots, hotspots_free};
    return facts_get(facts, &fact);
}

const char *hotspot_op_name(HotspotOp op)
{
    return op == HOTSPOT_OPEN ? "open" : op == HOTSPOT_READ ? "read" : "write";
}
