#include "sites/snakemake.h"

#include <glob.h>
#include <string.h>

#define COPIES "/.snakemake/scripts/tmp"
#define PACKAGE "-packages/snakemake/"
#define PREAMBLE "######## snakemake preamble start"
#define RULE "rule "

const char *snakemake_script_name(const char *path)
{
    const char *copy = strstr(path, COPIES);
    const char *end = copy ? strpbrk(copy + strlen(COPIES), "./ ") : NULL;
    return end && *end == '.' ? end + 1 : NULL;
}

static char *escape_for_glob(const char *text, size_t length)
{
    GString *escaped = g_string_new(NULL);
    for (size_t i = 0; i < length; i++) {
        if (strchr("*?[]{},\\", text[i]))
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, text[i]);
    }
    return g_string_free(escaped, FALSE);
}

/* Only the customary folders: those of results may be huge. */
const Text *snakemake_find_script(Texts *texts, const char *copy)
{
    const char *own_name = snakemake_script_name(copy);
    g_autofree char *folder = escape_for_glob(copy, (size_t)(strstr(copy, COPIES) - copy));
    g_autofree char *name = escape_for_glob(own_name, strlen(own_name));
    g_autofree char *pattern =
        g_strdup_printf("%s/{,*/,{scripts,src,workflow,workflow/scripts}/*/}%s", folder, name);
    glob_t found;
    bool is_one = glob(pattern, GLOB_BRACE, NULL, &found) == 0 && found.gl_pathc == 1;
    const Text *script = is_one ? texts_file(texts, found.gl_pathv[0]) : NULL;
    globfree(&found);
    return script;
}

/* The copy is gone after its job, so the template must tell. It has three lines. Older releases
 * write it as one long string, which begins with an empty line more. */
int snakemake_preamble_lines(Texts *texts, const char *path)
{
    static const char *const modules[] = {"script.py", "script/__init__.py", NULL};
    const char *package = strstr(path, PACKAGE);
    for (const char *const *module = modules; package && *module; module++) {
        g_autofree char *file =
            g_strdup_printf("%.*s" PACKAGE "%s", (int)(package - path), path, *module);
        const Text *text = texts_file(texts, file);
        const char *line;
        for (int number = 1; (line = text_line(text, number)); number++) {
            if (g_str_has_prefix(line, "\"" PREAMBLE))
                return 3;
            if (g_str_has_prefix(line, PREAMBLE))
                return 4;
        }
    }
    return 0;
}

bool snakemake_is_snakefile(const char *path)
{
    return g_str_has_suffix(path, "/Snakefile") || g_str_has_suffix(path, "/snakefile") ||
           g_str_has_suffix(path, ".smk");
}

char *snakemake_name_rule(const char *function)
{
    return function && g_str_has_prefix(function, "__rule_")
               ? g_strconcat(RULE, function + strlen("__rule_"), NULL)
               : NULL;
}

int snakemake_rule_line(const Text *snakefile, const char *rule)
{
    g_autofree char *heading = g_strconcat(rule, ":", NULL);
    const char *line;
    for (int number = 1; (line = text_line(snakefile, number)); number++)
        if (g_str_has_prefix(line, heading))
            return number;
    return 0;
}

bool snakemake_is_rule(const char *name)
{
    return name && g_str_has_prefix(name, RULE);
}
