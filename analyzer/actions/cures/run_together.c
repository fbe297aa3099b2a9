/* run-together: stages that waited for each other without need. */
#include "actions/cure.h"

static void say_run_together(const Phrase *phrase, GString *text)
{
    const Advice *advice = phrase->advice;
    g_string_append_printf(text, "Run them together, given the cores: %s in place of %s.",
                           say_seconds(advice->seconds).text,
                           say_seconds(advice->seconds + phrase->finding->seconds_alone).text);
}

const Cure run_together_cure = {
    .say = say_run_together,
    .action = "run-together",
    .title = "Run {steps} at the same time",
    .place = AT_CALLS,
    .in_run_time = true,
};
