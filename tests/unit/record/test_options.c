#include "record/naming.h"
#include "record/options.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

static const struct options *parse(const char *text)
{
    static struct options options;
    memset(&options, 0, sizeof options);
    options_read_string(&options, text);
    return &options;
}

static void options_are_read_as_people_type_them(void **state)
{
    (void)state;
    const char *texts[] = {
        "dayu dir=/my trace;task=sim;content=1",
        "  dir = '/my trace' ; TASK = \"sim\" ; content = Yes ;",
        "dayu path=/my trace task=sim content=on",
        "dayu;content;task=sim, dir=/my trace",
        "dayu under_vol=0;under_info={};path=/my trace;level=2;format=;task=sim;content=true",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        const struct options *options = parse(texts[i]);
        assert_string_equal(options->problem, "");
        assert_string_equal(options->directory, "/my trace");
        assert_string_equal(options->task, "sim");
        assert_string_equal(options->under_info, "");
        assert_true(options->content);
    }
}

static void quotes_and_braces_hold_separators(void **state)
{
    (void)state;
    const struct options *options =
        parse("under_vol=517;under_info={under_vol=0;under_info={a;b}};task='x;dir=y'");
    assert_int_equal(options->under_vol, 517);
    assert_string_equal(options->under_info, "under_vol=0;under_info={a;b}");
    assert_string_equal(options->task, "x;dir=y");
    assert_string_equal(parse("task=it's;dir=Jo's")->task, "it's");
}

static void a_bad_option_is_named_and_the_others_count(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"contnet=1;task=sim", "did you mean 'content'?"},
        {"zzz;task=sim", "'zzz'; there are"},
        {"content=maybe;task=sim", "content=maybe"},
        {"under_vol=-1;task=sim", "under_vol=-1"},
        {"under_vol=99999999999;task=sim", "under_vol=9"},
        {"dir;task=sim", "no value"},
        {"task=sim;under_info={{}", "never closed"},
        {"=;task=sim", "unknown option"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct options *options = parse(cases[i][0]);
        assert_non_null(strstr(options->problem, cases[i][1]));
        assert_string_equal(options->task, "sim");
        assert_int_equal(options->under_vol, 0);
    }
}

static void a_command_names_its_task(void **state)
{
    (void)state;
    const char *const cases[][7] = {
        {"sim", "/usr/bin/python3.12", "-u", "runs/sim.py", "x.py"},
        {"sim", "python", "-W", "ignore", "-Xdev", "sim.py"},
        {"pkg.tool", "python", "-um", "pkg.tool"},
        {"pkg", "python3", "-mpkg"},
        {"sim", "python", "-m", "mpi4py", "sim.py"},
        {"python", "python", "-c", "print(1)"},
        {"python", "python", "-", "sim.py"},
        {"python", "python", "-m"},
        {"step", "bash", "-eo", "pipefail", "step.sh"},
        {"sh", "sh", "-c", "step.sh"},
        {"plot", "/opt/R", "--no-echo", "--file=plot.R"},
        {"sha1sum", "sha1sum", "x.h5"},
        {"wrf.exe", "./wrf.exe"},
        {"unnamed", ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char name[OPTIONS_MAX_NAME];
        naming_from_command(cases[i] + 1, name);
        assert_string_equal(name, cases[i][0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_are_read_as_people_type_them),
        cmocka_unit_test(quotes_and_braces_hold_separators),
        cmocka_unit_test(a_bad_option_is_named_and_the_others_count),
        cmocka_unit_test(a_command_names_its_task),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
