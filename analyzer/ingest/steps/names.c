/* Tells apart the jobs that go by one name. */
#include "ingest/steps/programs.h"

#include "sites/snakemake.h"

#include <string.h>

struct StepNames {
    const Workflow *workflow;
    GHashTable *given;  /* by base and job */
    GHashTable *counts; /* by base */
};

StepNames *step_names_new(const Workflow *workflow)
{
    StepNames *names = g_new(StepNames, 1);
    *names = (StepNames){workflow, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         g_hash_table_new(NULL, NULL)};
    return names;
}

void step_names_free(StepNames *names)
{
    g_hash_table_unref(names->given);
    g_hash_table_unref(names->counts);
    g_free(names);
}

const char *step_names_find(StepNames *names, const char *base, const char *job)
{
    base = workflow_intern(names->workflow, base);
    g_autofree char *key = g_strconcat(base, "/", job, NULL);
    const char *name = g_hash_table_lookup(names->given, key);
    if (!name) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(names->counts, base)) + 1;
        g_hash_table_insert(names->counts, (char *)base, GUINT_TO_POINTER(count));
        g_autofree char *numbered = g_strdup_printf("%s (%u)", base, count);
        name = count > 1 ? workflow_intern(names->workflow, numbered) : base;
        g_hash_table_insert(names->given, g_steal_pointer(&key), (char *)name);
    }
    return name;
}

/* What a program's command line and its stacks say of its job. */
typedef struct {
    Step *step;
    char *word;        /* its subcommand, perhaps; NULL: none */
    guint functions;   /* a hash of the set of those that opened files; 0: none are known */
    GHashTable *lines; /* the frames that opened files */
    guint places;      /* a bit for each such line, by its number and whether it wrote */
    bool is_function;  /* the word is one of them, or of their callers */
    bool is_inline;    /* the code is on the command line */
} Job;

static bool looks_like_a_verb(const char *word, size_t length)
{
    return length > 1 && g_ascii_isalpha(*word) && g_ascii_isalpha(word[length - 1]) &&
           strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-") >= length;
}

/* CDO's flags have one letter or two dashes, and its first operator may have one dash too. */
static char *find_cdo_operator(char **word)
{
    static const char *const with_values[] = {"-b",
                                              "-f",
                                              "-g",
                                              "-k",
                                              "-l",
                                              "-m",
                                              "-n",
                                              "-P",
                                              "-p",
                                              "-t",
                                              "-z",
                                              "--format",
                                              "--timestat_date",
                                              "--percentile",
                                              "--chunktype",
                                              NULL};
    for (; *word; word++) {
        const char *name = *word + (**word == '-');
        size_t length = strcspn(name, ",");
        if (word[1] && g_strv_contains(with_values, *word))
            word++;
        else if (length > 1 && g_ascii_islower(*name) &&
                 strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") >= length)
            return g_strndup(name, length);
    }
    return NULL;
}

/* After an option, a word may be its value. Stacks can tell. */
static char *find_subcommand(const Step *step, bool past_options)
{
    g_auto(GStrv) words = g_strsplit(step->command, " ", -1);
    char **word = words;
    while (*word && !g_str_has_prefix(last_component(*word), last_component(step->name)))
        word++;
    word += *word != NULL;
    if (g_str_equal(step->name, "cdo"))
        return find_cdo_operator(word);
    for (; *word; word++) {
        size_t length = strcspn(*word, ",");
        if (looks_like_a_verb(*word, length) && strncmp(*word, "nc", 2) != 0)
            return g_strndup(*word, length);
        if (!past_options)
            break;
    }
    return NULL;
}

static Job describe_job(const Program *program)
{
    Step *step = program->whole;
    g_autoptr(GHashTable) frames = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    Job job = {.step = step, .lines = g_hash_table_new(NULL, NULL)};
    FOR_EACH_VALUE (Share, share, program->shares) {
        FOR_EACH (Opening, opening, share->recording->process->openings) {
            const Frame *opener = opening->site ? opening->site->frame : NULL;
            if (opener && opener->line) {
                g_hash_table_add(job.lines, (Frame *)opener);
                job.places |= 1U << (2U * opener->line + !(opening->mode & TRACE_MODE_WRITE)) % 31;
            }
            for (const Frame *frame = opener; frame && g_hash_table_add(frames, (Frame *)frame);
                 frame = frame->caller) {
                step->has_source |= frame->line > 0;
                job.is_inline |= !frame->caller && *frame->file == '<';
                if (frame->function && g_hash_table_add(functions, (char *)frame->function))
                    job.functions += g_str_hash(frame->function) | 1;
            }
        }
    }
    job.is_inline |= g_str_has_prefix(step->name, "python") && strstr(step->command, " -c ");
    if (!job.is_inline && !snakemake_is_rule(step->name))
        job.word = find_subcommand(step, job.functions);
    job.is_function = job.word && g_hash_table_contains(functions, job.word);
    return job;
}

/* Subcommands may be the branches of one function. */
static bool share_no_line(const Job *one, const Job *other)
{
    GHashTableIter lines;
    g_hash_table_iter_init(&lines, one->lines);
    for (void *line; g_hash_table_iter_next(&lines, &line, NULL);)
        if (g_hash_table_contains(other->lines, line))
            return false;
    return g_hash_table_size(one->lines) && g_hash_table_size(other->lines);
}

/* With the same code at work, the word is an argument: `process north`, `process south`. */
static bool do_different_jobs(const GArray *jobs)
{
    const Job *first = &g_array_index(jobs, Job, 0);
    FOR_EACH_VALUE (Job, job, jobs)
        if (g_strcmp0(job->word, first->word) != 0 &&
            (job->functions != first->functions || !job->step->has_source ||
             share_no_line(job, first)))
            return true;
    return false;
}

/* Here-documents all have one command line, `python -`. Where they open files, and how, differs. */
static char *describe_inline_code(const Job *job)
{
    g_autofree char *command = name_pattern(job->step->command);
    return g_strdup_printf("%s %x", command, strstr(command, " -c ") ? 0 : job->places);
}

static void name_jobs(StepNames *names, const GArray *jobs)
{
    bool differ = do_different_jobs(jobs);
    FOR_EACH_VALUE (Job, job, jobs) {
        Step *step = job->step;
        g_autofree char *word = job->word;
        g_hash_table_unref(job->lines);
        g_autofree char *text = job->is_inline   ? describe_inline_code(job)
                                : differ && word ? g_strconcat(step->name, " ", word, NULL)
                                                 : NULL;
        if (job->is_inline)
            step->name = step_names_find(names, step->name, text);
        else if (text)
            step->name = workflow_intern(names->workflow, job->is_function ? word : text);
    }
}

void programs_tell_apart(StepNames *names, const GPtrArray *programs)
{
    programs_name_after_source(names, programs);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    FOR_EACH (Program, program, programs) {
        if (!g_array_index(program->shares, Share, 0).row->program)
            continue;
        GArray *jobs = g_hash_table_lookup(by_name, program->whole->name);
        if (!jobs) {
            g_ptr_array_add(lists, jobs = g_array_new(FALSE, FALSE, sizeof(Job)));
            g_hash_table_insert(by_name, (char *)program->whole->name, jobs);
        }
        Job job = describe_job(program);
        g_array_append_val(jobs, job);
    }
    FOR_EACH (GArray, jobs, lists)
        name_jobs(names, jobs);
}
