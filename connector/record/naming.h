/* Names a task that its user did not name. */
#ifndef DAYU_RECORD_NAMING_H
#define DAYU_RECORD_NAMING_H

#include "record/options.h"

/* These return false if there is no telling name. Called under the lock. */
bool naming_from_nextflow(char name[OPTIONS_MAX_NAME]);
bool naming_from_scheduler(char name[OPTIONS_MAX_NAME]);

/* The script's or module's name for an interpreter, else the program's. */
void naming_from_command(const char *const *words, char name[OPTIONS_MAX_NAME]);

#endif
