/* What /proc says about this process and those above it. */
#ifndef DAYU_RECORD_LINEAGE_H
#define DAYU_RECORD_LINEAGE_H

#include <stdbool.h>
#include <stdint.h>

#define LINEAGE_MAX_COMMAND 4096
#define LINEAGE_MAX_WORDS 256

struct lineage_process {
    int pid;
    int parent;
    uint64_t start_ticks; /* since the boot; an exec keeps it */
    uint64_t stack;       /* its address is chosen at random by exec, and kept by fork */
    bool only_forked;     /* it still runs its parent's program */
    char name[16];
};

struct lineage_command {
    const char *words[LINEAGE_MAX_WORDS + 1]; /* at least one, then NULL */
    char text[LINEAGE_MAX_COMMAND];
};

/* A pid of 0 is this process. */
bool lineage_read_process(int pid, struct lineage_process *process);
void lineage_read_command(int pid, struct lineage_command *command);

/* Tells a process from every other, on any host. */
uint64_t lineage_hash(const struct lineage_process *process);

/* Empty if unknown. */
const char *lineage_boot(void);

#endif
