/* rewritten-metadata: each small change to what describes the data rewrites far more. */
#include "findings/savings.h"
#include "rules/rule.h"

/* netCDF-3 keeps its values right behind the header, and moves them all when that grows. */
static void judge_header(Inquiry *inquiry, Opening *opening)
{
    Tally written = traffic_of_action(&opening->traffic, TRACE_WRITE);
    double size = (double)opening->after.size;
    double moved =
        (double)MIN(written.bytes, traffic_of_action(&opening->traffic, TRACE_READ).bytes);
    if (size <= 0 || moved < threshold(inquiry, REWRITTEN_MIN_FACTOR) * size ||
        moved < threshold(inquiry, REWRITTEN_MIN_BYTES))
        return;
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_LIKELY);
    finding_add_step(finding, opening->step);
    finding_add_file(finding, opening->file);
    finding->site = opening->site;
    finding->likeness = g_strdup("header");
    finding_save_file(finding, inquiry->facts, opening->step, opening->file, 1 - size / moved);
    finding->message =
        g_strdup_printf("%s writes %s to make %s, a file of %s.", say_step(opening->step),
                        say_bytes(written.bytes).text, say_file(inquiry->workflow, opening->file),
                        say_bytes(opening->after.size).text);
    finding_add_evidence(finding, "netCDF-3 moves all values each time that its header grows.");
    finding_add_unseen(finding, "Whether it was the header: writes across rows do the same.");
    finding_advise(finding, (Advice){.kind = ADVICE_DEFINE_FIRST});
}

/* The longest series of documents that one step put in each other's place. */
static const File *most_replaced(const File *store, int64_t *most)
{
    const File *found = NULL;
    FOR_EACH (File, last, store->parts) {
        if (last->chunk_of || !last->creator ||
            (last->successor && last->successor->creator == last->creator))
            continue;
        int64_t count = 0;
        for (const File *file = last; file && file->creator == last->creator;
             file = file->predecessor)
            count++;
        if (count > *most) {
            *most = count;
            found = last;
        }
    }
    return found;
}

static void judge_store(Inquiry *inquiry, File *store)
{
    int64_t updates = 0, chunk_writes = 0;
    const File *document = most_replaced(store, &updates);
    if ((double)updates < MAX(2, threshold(inquiry, REWRITTEN_MIN_UPDATES)))
        return;
    Step *step = document->creator;
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_LIKELY);
    finding_add_step(finding, step);
    finding_add_file(finding, store);
    finding->site = document->openings ? ((Opening *)document->openings->pdata[0])->site : NULL;
    finding->likeness = g_strdup("documents");
    FOR_EACH (File, part, store->parts) {
        chunk_writes += part->chunk_of && part->creator == step;
        if (!part->chunk_of)
            finding_save_file(finding, inquiry->facts, step, part, 1 - 1 / (double)updates);
    }
    finding->message =
        g_strdup_printf("%s rewrites the metadata of %s %s times.", say_step(step),
                        say_file(inquiry->workflow, store), say_number(updates).text);
    finding_add_evidence(finding, "Zarr does so for each attribute that is set, and each append.");
    finding_add_unseen(finding, "Whether a reader follows the store as it grows.");
    json_object_set_new(finding->details, "updates", json_integer(updates));
    finding_advise(finding,
                   (Advice){.kind = ADVICE_UPDATE_ONCE, .flags = 4 * chunk_writes >= updates});
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (File, file, inquiry->workflow->files) {
        const Format *format = file->format;
        if (format->is_store)
            judge_store(inquiry, file);
        else if (format->has_datasets && !format->uses_libhdf5)
            FOR_EACH (Opening, opening, file->openings)
                judge_header(inquiry, opening);
    }
}

const Rule rewritten_metadata_rule = {
    .name = "rewritten-metadata",
    .finds = "A netCDF-3 header or Zarr's metadata is rewritten for each change",
    .advises = "Define everything at once",
    .explanation =
        "netCDF-3 moves all of a file's values when a variable or an attribute makes its header "
        "grow; this finds an opening that reads and writes its file several times over. Zarr "
        "replaces a document for each attribute that is set and each append; this counts how often "
        "one step replaces the same one.",
    .run = run,
};
