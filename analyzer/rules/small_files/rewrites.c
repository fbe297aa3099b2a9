/* small-files: chunks that reach the disk again and again, as when each write fills a part. */
#include "rules/small_files/small_files.h"

#include "facts/chunking.h"
#include "facts/effort.h"
#include "model/housekeeping.h"

#include <math.h>

typedef struct {
    double chunks, writes;
    int64_t surplus_bytes;
    const GPtrArray *replaced; /* the files of a Zarr array's chunks */
} Rewrites;

/* Each call of Zarr's is a chunk, and the calls go too. HDF5's stay, and only the work on chunks
 * shrinks. The chunks in a shard are packed once as it is. */
static void count_savings(Finding *finding, const Facts *facts, const Dataset *dataset,
                          const Rewrites *rewrites)
{
    double share = 1 - rewrites->chunks / rewrites->writes;
    FOR_EACH (Access, access, dataset->accesses) {
        if (access->calls[TRACE_WRITE].count == 0)
            continue;
        finding_add_step(finding, access->step);
        Spent spent = spent_on_transfers(facts, access, TRACE_WRITE);
        double seconds = !dataset->file->format->is_store ? spent_on_chunks(&spent)
                         : dataset_is_sharded(dataset)    ? spent.total - spent.of[WORK_FILTER]
                                                          : spent.total;
        finding_save_transfers(finding, access, TRACE_WRITE, share * seconds, 0);
        double refetched =
            (double)access_refetches(access) / (double)MAX(1, access->calls[TRACE_READ].count);
        finding_save_transfers(finding, access, TRACE_READ,
                               refetched * spent_on_transfers(facts, access, TRACE_READ).total, 0);
    }
    FOR_EACH (File, file, rewrites->replaced)
        small_files_save(finding, facts, file, 1);
    finding_save_storage(finding, rewrites->surplus_bytes);
}

static void report(Inquiry *inquiry, Dataset *dataset, const Rewrites *rewrites)
{
    const Workflow *workflow = inquiry->workflow;
    if (rewrites->chunks < 1 ||
        rewrites->writes < rewrites->chunks * threshold(inquiry, SMALL_FILES_REWRITES) ||
        (rewrites->writes - rewrites->chunks < threshold(inquiry, SMALL_FILES_MIN_SURPLUS) &&
         (double)rewrites->surplus_bytes < threshold(inquiry, SMALL_FILES_MIN_SURPLUS_BYTES)))
        return;

    bool many = rewrites->writes - rewrites->chunks >= threshold(inquiry, SMALL_FILES_WARN_FILES);
    Finding *finding =
        inquiry_add(inquiry, many ? SEVERITY_WARNING : SEVERITY_NOTE, CONFIDENCE_LIKELY);
    finding_add_dataset(finding, dataset);
    count_savings(finding, inquiry->facts, dataset, rewrites);
    const char *chunk = dataset_is_sharded(dataset) ? "shard" : "chunk";
    finding->message =
        g_strdup_printf("%s rewrote the %ss of %s, each %.0f times on average.",
                        say_steps(workflow, finding->steps), chunk, say_dataset(workflow, dataset),
                        rewrites->writes / rewrites->chunks);
    finding_add_evidence(finding, "%s of %s reached the disk %s.",
                         say_count((int64_t)rewrites->chunks, chunk).text,
                         say_shape(workflow, dataset->rank, dataset->chunks),
                         say_count((int64_t)rewrites->writes, "time").text);
    finding_add_unseen(finding, "Whether each state has to be on disk, as for a checkpoint.");
    finding_advise(finding, (Advice){.kind = ADVICE_WRITE_WHOLE_CHUNKS,
                                     .rank = dataset->rank,
                                     .shape = dataset->chunks});
    finding->likeness = g_strdup("rewrites");
    json_object_set_new(finding->details, "chunks", json_integer((int64_t)rewrites->chunks));
    json_object_set_new(finding->details, "chunk_writes", json_integer((int64_t)rewrites->writes));
}

/* A compressed chunk is one request. Any other may be written in parts, so its bytes are counted.
 * The chunks are those of the bounding box, which can only understate the rewriting. */
static Rewrites count_in_hdf5(const Dataset *dataset)
{
    RegionBuilder *builder = region_builder_new();
    Traffic traffic = {0};
    Box box;

    FOR_EACH (Access, access, dataset->accesses) {
        region_builder_add(builder, access->written);
        traffic_add(&traffic, &access->traffic);
    }
    g_autoptr(Region) written = region_builder_finish(builder);
    Tally raw = traffic.of[TRACE_WRITE][TRACE_RAW];
    region_bounds(written, &box);
    if (!written || box.rank != dataset->rank || !raw.count)
        return (Rewrites){0};

    double whole_chunks = (double)raw.bytes / (double)dataset->element_size;
    for (int axis = 0; axis < dataset->rank; axis++)
        whole_chunks /= (double)dataset->chunks[axis];
    Rewrites rewrites = {
        .chunks = small_files_count_chunks(&box, dataset->chunks),
        .writes = dataset->filters ? (double)raw.count : fmin(whole_chunks, (double)raw.count),
    };
    double surplus = fmax(0, 1 - rewrites.chunks / rewrites.writes);
    rewrites.surplus_bytes = (int64_t)((double)raw.bytes * surplus);
    return rewrites;
}

void small_files_report_rewrites(Inquiry *inquiry, const GArray *arrays)
{
    FOR_EACH_VALUE (ChunkFiles, array, arrays) {
        Rewrites rewrites = {(double)array->files, (double)array->writes, array->replaced_bytes,
                             array->replaced};
        if (array->dataset->chunks)
            report(inquiry, array->dataset, &rewrites);
    }
    FOR_EACH (Dataset, dataset, inquiry->workflow->datasets) {
        if (dataset->file->format->uses_libhdf5 && dataset->chunks && dataset->element_size > 0 &&
            !dataset->variable && !dataset_is_table_index(dataset) &&
            !file_is_housekeeping(dataset->file)) {
            Rewrites rewrites = count_in_hdf5(dataset);
            report(inquiry, dataset, &rewrites);
        }
    }
}
