/* Snakemake runs translations of the user's files: the Snakefile, and a copy of each script. */
#ifndef DAYU_SITES_SNAKEMAKE_H
#define DAYU_SITES_SNAKEMAKE_H

#include "sites/site.h"
#include "sites/text.h"

/* For the path of a script's copy, or a command line that runs one: where the script's own name
 * begins in it. Otherwise NULL. */
const char *snakemake_script_name(const char *path);

/* The script that `copy` was made of; NULL unless exactly one file can be that. */
const Text *snakemake_find_script(Texts *texts, const char *copy);

/* How many lines a copy has before the script's own, if `path` is a module of Snakemake. 0 if it is
 * not, or if its release is not understood. */
int snakemake_preamble_lines(Texts *texts, const char *path);

bool snakemake_is_snakefile(const char *path);

/* For the function that a rule is translated to, "rule NAME"; otherwise NULL. Free it. */
char *snakemake_name_rule(const char *function);

/* The line on which that rule begins; 0 if there is none. */
int snakemake_rule_line(const Text *snakefile, const char *rule);

/* Whether a frame's function, or a step's name, is such a rule. */
bool snakemake_is_rule(const char *name);

#endif
