/* Turns recording on and settles the options. */
#include "record/identity.h"
#include "record/options.h"
#include "record/recorder.h"
#include "record/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_TUNE_MEMORY (512 << 20)

static struct options options;
static char first_directory[PATH_MAX];
static char folder[2 * PATH_MAX];

/* A later chdir must not move the trace. */
static void settle_folder(void)
{
    const char *given = options.directory[0] ? options.directory : TRACE_DEFAULT_FOLDER;
    const char *base = given[0] == '/' ? "" : first_directory;
    const char *home = getenv("HOME");
    if (home && given[0] == '~' && (given[1] == '/' || !given[1])) {
        base = home;
        given += given[1] ? 2 : 1;
    }
    while (!strncmp(given, "./", 2))
        given += 2;
    bool separate = base[0] && base[strlen(base) - 1] != '/';
    snprintf(folder, sizeof folder, "%s%s%s", base, separate ? "/" : "", given);
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/'; length--)
        folder[length - 1] = '\0';
}

static void publish_options(void)
{
    if (!recorder.process)
        settle_folder();
    else
        recorder.process->content |= options.content;
    if (options.problem[0])
        faults_defer(options.problem);
    options.problem[0] = '\0';
    identity_configure(options.task, options.run);
    recorder.options = (struct dayu_options){
        .directory = folder,
        .task = options.task[0] ? options.task : NULL,
        .content = options.content,
        .sites = options.sites,
        .rewrite_imports = options.rewrite_imports,
        .tune = options.tune && !options.bad_tune_memory,
        .tune_memory = options.tune_memory ? options.tune_memory : DEFAULT_TUNE_MEMORY,
        .under_vol = options.under_vol,
        .under_info = options.under_info[0] ? options.under_info : NULL,
    };
}

static void read_options_once(void)
{
    if (recorder.options.directory)
        return;
    recorder_watch_forks();
    faults_note_standard_error();
    stacks_start();
    if (!getcwd(first_directory, sizeof first_directory))
        first_directory[0] = '\0';
    options.sites = options.rewrite_imports = true;
    options_read_environment(&options);
    publish_options();
}

const struct dayu_options *dayu_record_start(enum trace_layer layer)
{
    struct system_guard guard;
    recorder_notice_fork();
    system_lock(&guard);
    read_options_once();
    recorder.started = true;
    if (layer == TRACE_LAYER_PLAIN)
        recorder.plain_files = true;
    else
        faults_warn_deferred();
    if (recorder.process)
        recorder.process->plain_files = recorder.plain_files;
    system_unlock(&guard);

    /* The plain-file tracer sees these endings itself. */
    if (!recorder.plain_files && options.rewrite_imports)
        imports_watch_endings();
    return &recorder.options;
}

void dayu_record_configure(const char *connector_string)
{
    struct system_guard guard;
    recorder_notice_fork();
    system_lock(&guard);
    read_options_once();
    options_read_string(&options, connector_string ? connector_string : "");
    publish_options();
    faults_warn_deferred();
    system_unlock(&guard);
}
