#include "facts/blind/spots.h"
#include "model/wording.h"

void blind_find_untraced_steps(const Facts *facts, GArray *spots)
{
    const Workflow *workflow = facts->workflow;
    if (workflow->untraced)
        blind_spots_add(
            spots, "untraced-step",
            g_strdup_printf("%s ran without DaYu's variables, so what it read is unknown.",
                            say_list(workflow, workflow->untraced)),
            g_strdup("Pass the environment on to it, as with env={**os.environ, ...}, or put "
                     "`dayu-run --dir` and this trace's folder before it."));
}
