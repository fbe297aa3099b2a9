#include "ingest/resolve.h"

static void *entity_of(const GPtrArray *entities, int32_t id)
{
    return id >= 1 && (guint)id <= list_length(entities) ? g_ptr_array_index(entities, id - 1)
                                                         : NULL;
}

Step *recording_step(const Recording *recording, int32_t id)
{
    return entity_of(recording->step_of, id);
}

Opening *recording_opening(const Recording *recording, int32_t id)
{
    return entity_of(recording->opening_of, id);
}

Dataset *recording_dataset(const Recording *recording, int32_t id)
{
    return entity_of(recording->dataset_of, id);
}

const Site *recording_site(const Recording *recording, int32_t stack, const Site *otherwise)
{
    const Site *site = entity_of(recording->site_of, stack);
    return !site || (!site->frame && otherwise && otherwise->frame) ? otherwise : site;
}

guint recording_thread(Workflow *workflow, Recording *recording, int32_t number)
{
    if (!recording->thread_of)
        recording->thread_of = g_hash_table_new(NULL, NULL);
    guint place =
        GPOINTER_TO_UINT(g_hash_table_lookup(recording->thread_of, GINT_TO_POINTER(number)));
    if (!place) {
        place =
            g_array_append_vals(workflow->threads, &(Thread){recording->process, number}, 1)->len;
        g_hash_table_insert(recording->thread_of, GINT_TO_POINTER(number), GUINT_TO_POINTER(place));
    }
    return place - 1;
}
