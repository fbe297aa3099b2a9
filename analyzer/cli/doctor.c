#include "cli/command.h"
#include "doctor/checkup.h"

static char *fail_on;
static gboolean no_watch;

static Status run(Invocation *invocation, GError **error)
{
    static const char *const levels[] = {"warning", "note", NULL};
    int level = fail_on ? choose("--fail-on", fail_on, levels, error) : 0;
    if (level < 0)
        return STATUS_ERROR;

    g_autoptr(Checkup) checkup = checkup_new();
    bool can_trace = check_installation(checkup);
    check_environment(checkup);
    if (invocation->argument_count == 0)
        check_drawing(checkup);
    else if (can_trace && !check_command(checkup, invocation->arguments, !no_watch, error))
        return STATUS_ERROR;

    if (g_str_equal(invocation->format, "json"))
        checkup_write_json(checkup, invocation->output);
    else
        checkup_write_text(checkup, invocation->output);

    guint failing = checkup_count(checkup, VERDICT_WARNING);
    if (g_str_equal(levels[level], "note"))
        failing += checkup_count(checkup, VERDICT_NOTE);
    return fail_on && failing ? STATUS_MATCHED : STATUS_DONE;
}

const Command doctor_command = {
    .name = "doctor",
    .usage = "[-- COMMAND [ARGUMENT...]]",
    .summary = "Check the installation, or say why a command is not traced",
    .description =
        "COMMAND really runs, under dayu-run, with a scratch trace folder that is then removed.\n"
        "Its output goes to standard error. Ctrl-C ends it and still gives the diagnosis.\n\n"
        "Examples:\n"
        "  dayu-analyze doctor\n"
        "  dayu-analyze doctor -- python simulate.py --steps 1",
    .max_arguments = -1,
    .formats = (const char *const[]){"text", "json", NULL},
    .options =
        (const GOptionEntry[]){
            {"fail-on", 0, 0, G_OPTION_ARG_FILENAME, &fail_on,
             "Exit with 1 if a check gives this or worse", "warning|note"},
            {"no-watch", 0, 0, G_OPTION_ARG_NONE, &no_watch,
             "Do not follow COMMAND with ptrace, which setuid programs and debuggers resist", NULL},
            {0},
        },
    .run = run,
};
