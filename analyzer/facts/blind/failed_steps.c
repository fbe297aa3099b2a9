#include "facts/blind/spots.h"
#include "facts/failures.h"
#include "model/wording.h"

/* The names of those that still run, or of the others, each once. NULL if there are none. */
static const char *say_failures(const Facts *facts, bool running)
{
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH_VALUE (Failure, failure, facts_failures(facts))
        if (failure->process->running == running && g_hash_table_add(said, (char *)failure->name))
            g_ptr_array_add(words, g_strdup_printf("%s %s", failure->name, failure->what));
    return words->len ? say_list(facts->workflow, words) : NULL;
}

void blind_find_failed_steps(const Facts *facts, GArray *spots)
{
    const char *failed = say_failures(facts, false), *running = say_failures(facts, true);
    if (failed)
        blind_spots_add(spots, "failed-step",
                        g_strdup_printf("%s. What would have been read is unknown.", failed),
                        g_strdup("Fix that, and trace the whole workflow into a new folder."));
    if (running)
        blind_spots_add(spots, "still-running",
                        g_strdup_printf("%s. What is yet to be read is unknown.", running),
                        g_strdup("Report again when the run has ended."));
}
