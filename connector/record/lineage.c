#include "record/lineage.h"

#include "record/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Of /proc/PID/stat, as proc(5) counts them. */
enum { FIELD_STATE = 3, FIELD_PARENT = 4, FIELD_FLAGS = 9, FIELD_START = 22, FIELD_STACK = 28 };

#define FORKED_WITHOUT_EXEC 0x40

static size_t read_entry(int pid, const char *entry, char *text, size_t capacity)
{
    char path[64];
    if (pid)
        snprintf(path, sizeof path, "/proc/%d/%s", pid, entry);
    else
        snprintf(path, sizeof path, "/proc/self/%s", entry);
    return system_read_text(path, text, capacity);
}

bool lineage_read_process(int pid, struct lineage_process *process)
{
    char text[512];
    read_entry(pid, "stat", text, sizeof text);
    const char *name = strchr(text, '(');
    const char *at = strrchr(text, ')');
    if (!name || !at || at < name)
        return false;
    *process = (struct lineage_process){.pid = (int)strtol(text, NULL, 10)};
    snprintf(process->name, sizeof process->name, "%.*s", (int)(at - name - 1), name + 1);
    for (int field = FIELD_STATE; field <= FIELD_STACK; field++) {
        at = strchr(at, ' ');
        if (!at++)
            return false;
        if (field == FIELD_PARENT)
            process->parent = (int)strtol(at, NULL, 10);
        else if (field == FIELD_FLAGS)
            process->only_forked = strtoull(at, NULL, 10) & FORKED_WITHOUT_EXEC;
        else if (field == FIELD_START)
            process->start_ticks = strtoull(at, NULL, 10);
    }
    process->stack = strtoull(at, NULL, 10);
    return true;
}

void lineage_read_command(int pid, struct lineage_command *command)
{
    size_t length = read_entry(pid, "cmdline", command->text, sizeof command->text);
    int count = 0;
    for (size_t at = 0; at < length && count < LINEAGE_MAX_WORDS; count++) {
        command->words[count] = command->text + at;
        at += strlen(command->text + at) + 1;
    }
    if (count == 0)
        command->words[count++] = program_invocation_name;
    command->words[count] = NULL;
}

const char *lineage_boot(void)
{
    static char boot[40];
    if (!boot[0]) {
        system_read_text("/proc/sys/kernel/random/boot_id", boot, sizeof boot);
        boot[strcspn(boot, "\n")] = '\0';
    }
    return boot;
}

uint64_t lineage_hash(const struct lineage_process *process)
{
    /* Containers that start together have the same process ids. */
    char space[32] = "";
    if (readlink("/proc/self/ns/pid", space, sizeof space - 1) < 0)
        space[0] = '\0';
    const char *boot = lineage_boot();
    uint64_t hash = system_hash(SYSTEM_HASH_SEED, boot, strlen(boot));
    hash = system_hash(hash, space, strlen(space));
    hash = system_hash(hash, &process->pid, sizeof process->pid);
    return system_hash(hash, &process->start_ticks, sizeof process->start_ticks);
}
