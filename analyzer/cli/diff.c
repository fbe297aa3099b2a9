#include "cli/command.h"
#include "facts/blind/spots.h"
#include "report/change.h"

/* Times jitter by this much between equal runs. */
#define NOISE (TIME_SECOND / 100)
#define NO_LIMIT (-1)

typedef enum { BYTES, CALLS, IO_TIME, RUN_TIME, MEASURES } Measure;

static const char *const measure_names[] = {"bytes", "calls", "io-time", "time", NULL};

static char **failing;
static char **max_growth;
static gboolean in_full;

static bool parse_limits(double limits[MEASURES], GError **error)
{
    for (Measure measure = 0; measure < MEASURES; measure++)
        limits[measure] = NO_LIMIT;
    for (char **typed = max_growth; typed && *typed; typed++) {
        g_auto(GStrv) sides = g_strsplit(*typed, "=", 2);
        if (g_strv_length(sides) != 2) {
            g_set_error(error, DAYU_ERROR, 0,
                        "--max-growth: '%s' is not MEASURE=LIMIT, as in bytes=10%%", *typed);
            return false;
        }
        int measure = choose("--max-growth", sides[0], measure_names, error);
        if (measure < 0 ||
            !parse_amount("--max-growth", sides[1], UNIT_RATIO, &limits[measure], error))
            return false;
    }
    return true;
}

static int64_t amount_of(const Totals *totals, Measure measure)
{
    if (measure == BYTES)
        return totals->calls[TRACE_READ].bytes + totals->calls[TRACE_WRITE].bytes;
    if (measure == CALLS)
        return totals_calls(totals);
    return measure == IO_TIME ? totals->io_time : totals->duration;
}

static Words say_amount(int64_t amount, Measure measure)
{
    if (measure == BYTES)
        return say_bytes(amount);
    return measure == CALLS ? say_number(amount) : say_seconds(time_seconds(amount));
}

/* A new stage has nothing to be compared with, and counts in the whole run. */
static void check_growth(Change *change, const StageChange *stage, const double limits[MEASURES])
{
    if (!stage->totals[BEFORE].steps)
        return;
    for (Measure measure = 0; measure < MEASURES; measure++) {
        int64_t before = amount_of(&stage->totals[BEFORE], measure);
        int64_t after = amount_of(&stage->totals[AFTER], measure);
        bool is_noise = (measure == IO_TIME || measure == RUN_TIME) && after - before < NOISE;
        if (limits[measure] == NO_LIMIT || is_noise || after - before <= limits[measure] * before)
            continue;
        g_ptr_array_add(change->regressions,
                        g_strdup_printf("In %s, %s grew from %s to %s, by more than %g%%.",
                                        stage->name ? stage->name : "the whole run",
                                        measure_names[measure], say_amount(before, measure).text,
                                        say_amount(after, measure).text, 100 * limits[measure]));
    }
}

static void check_news(Change *change, const Analysis *after, const FailOn *fail_on)
{
    int64_t count = 0;
    FOR_EACH (Finding, finding, change->introduced)
        count += fail_on_finding(fail_on, finding);
    if (count > 0)
        g_ptr_array_add(change->regressions,
                        g_strdup_printf("The later run has %s that --fail-on names.",
                                        say_count(count, "new finding").text));
    count = 0;
    FOR_EACH_VALUE (ActionChange, followed, change->actions)
        count += followed->outcome == OUTCOME_INTRODUCED;
    if (fail_on->names[FAIL_ON_ACTION] && count > 0)
        g_ptr_array_add(change->regressions, g_strdup_printf("The later run has %s.",
                                                             say_count(count, "new action").text));
    if (fail_on->names[FAIL_ON_BLIND] && facts_blind_spots(after->facts)->len)
        g_ptr_array_add(change->regressions, g_strdup("The later run has a blind spot."));
}

static Status run(Invocation *invocation, GError **error)
{
    double limits[MEASURES];
    FailOn fail_on;
    if (!fail_on_parse(failing, &fail_on, error) || !parse_limits(limits, error))
        return STATUS_ERROR;
    g_autoptr(Analysis) before =
        invocation_analyze(invocation, &invocation->arguments[0], 1, error);
    if (!before)
        return STATUS_ERROR;
    g_autoptr(Analysis) after = invocation_analyze(invocation, &invocation->arguments[1], 1, error);
    if (!after)
        return STATUS_ERROR;

    g_autoptr(Change) change = change_new(before, after);
    check_news(change, after, &fail_on);
    check_growth(change, &change->whole, limits);
    FOR_EACH_VALUE (StageChange, stage, change->stages)
        check_growth(change, stage, limits);

    if (g_str_equal(invocation->format, "json"))
        change_write_json(change, invocation->output);
    else
        change_write_text(change,
                          in_full || fail_on.names[FAIL_ON_NOTE] || fail_on.names[FAIL_ON_WARNING],
                          invocation->output);
    return change->regressions->len > 0 ? STATUS_MATCHED : STATUS_DONE;
}

const Command diff_command = {
    .name = "diff",
    .usage = "BEFORE AFTER",
    .summary = "Compare two runs: their actions, and each stage",
    .description =
        "BEFORE and AFTER are trace folders or files; the runs may have used different\n"
        "working folders. MEASURE is bytes, calls, io-time or time.\n\n"
        "Examples:\n"
        "  dayu-analyze diff old/dayu-trace new/dayu-trace\n"
        "  dayu-analyze diff main.sqlite dayu-trace --fail-on action --max-growth bytes=10%",
    .min_arguments = 2,
    .max_arguments = 2,
    .flags = TAKES_TRACE | TAKES_RULES,
    .formats = (const char *const[]){"text", "json", NULL},
    .options =
        (const GOptionEntry[]){
            {"all", 'a', 0, G_OPTION_ARG_NONE, &in_full, "Show each finding that went or is new",
             NULL},
            {"fail-on", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &failing,
             "Exit with 1 on a new action or finding, or a blind spot",
             "action|blind|warning|note"},
            {"max-growth", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &max_growth,
             "Exit with 1 if the run or a stage grew by more; may be repeated", "MEASURE=LIMIT"},
            {0},
        },
    .run = run,
};
