#include "findings/grain.h"

#include "model/wording.h"

/* The finest first. */
typedef enum { GRAIN_CALLS, GRAIN_OFFSETS, GRAIN_CHUNKS, GRAIN_BYTES } Grain;

static Grain grain_of(const File *file)
{
    if (!file->format->has_datasets)
        return GRAIN_BYTES;
    if (file->format->is_store)
        return GRAIN_CHUNKS;
    return file->mapped ? GRAIN_OFFSETS : GRAIN_CALLS;
}

static void tell(const Workflow *workflow, Finding *finding)
{
    static const char *const names[] = {"calls", "offsets", "chunks", "bytes"};
    const File *coarsest = NULL;
    FOR_EACH_VALUE (Subject, subject, finding->subjects)
        if (!coarsest || grain_of(subject->file) > grain_of(coarsest))
            coarsest = subject->file;
    if (!coarsest)
        return;

    json_object_set_new(finding->details, "seen_by", json_string(names[grain_of(coarsest)]));
    if (coarsest->layout_lost)
        finding_add_unseen(finding, "The datasets of %s: it %s.", say_file(workflow, coarsest),
                           coarsest->layout_lost);
    else if (coarsest->mapped)
        finding_add_unseen(finding, "The library's calls: only the blocks that it moved were seen, "
                                    "which may hold more than was asked for.");
}

void grain_tell(Inquiry *inquiry)
{
    FOR_EACH (Finding, finding, inquiry->findings)
        tell(inquiry->workflow, finding);
}
