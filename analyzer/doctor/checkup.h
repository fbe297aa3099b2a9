/* What `dayu-analyze doctor` found. Each check is a file that adds remarks; none prints. */
#ifndef DAYU_DOCTOR_CHECKUP_H
#define DAYU_DOCTOR_CHECKUP_H

#include "base/base.h"

#include <stdio.h>

typedef enum { VERDICT_OK, VERDICT_NOTE, VERDICT_WARNING } Verdict;

typedef struct {
    Verdict verdict;
    const char *section;
    const char *code; /* stable, for scripts */
    char *message;
    const char *advice; /* NULL: none */
} Remark;

typedef struct {
    const char *section; /* of the remarks that are added next */
    GPtrArray *remarks;
} Checkup;

Checkup *checkup_new(void);
void checkup_free(Checkup *checkup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkup, checkup_free)

/* Adds a remark, unless the very same is there. `code` and `advice` are not copied. */
void remark(Checkup *checkup, Verdict verdict, const char *code, const char *advice,
            const char *format, ...) G_GNUC_PRINTF(5, 6);

guint checkup_count(const Checkup *checkup, Verdict verdict);
void checkup_write_text(const Checkup *checkup, FILE *output);
void checkup_write_json(const Checkup *checkup, FILE *output);

/* Returns whether the installation can trace. */
bool check_installation(Checkup *checkup);

void check_environment(Checkup *checkup);

/* Runs the command traced, into a scratch folder. `watch` also follows its processes. Fails only
 * if the trial cannot be set up. */
bool check_command(Checkup *checkup, char *const *command, bool watch, GError **error);

/* Sets variables of this process, so it comes after check_command. */
void check_drawing(Checkup *checkup);

#endif
