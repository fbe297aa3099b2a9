/* _exit and exec run no exit handlers, so a process that ends by them would look killed; and that
 * is how Python's workers end. With nothing preloaded, the only way to see those calls is to point
 * the program's own imports of them here. That is done for the executable and libpython alone. */
#include "record/recorder.h"
#include "record/slots.h"

#include <errno.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#if defined(__x86_64__)
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT };
#elif defined(__aarch64__)
enum { CALL_SLOT = R_AARCH64_JUMP_SLOT, ADDRESS_SLOT = R_AARCH64_GLOB_DAT };
#else
enum { CALL_SLOT = -1, ADDRESS_SLOT = -1 };
#endif

struct object {
    uintptr_t base;
    const Elf64_Sym *symbols;
    const char *names;
};

static void watched_exit(int status)
{
    dayu_record_exit(status);
    _exit(status);
}

static int goes_on(int result)
{
    dayu_record_ending(TRACE_ENDING_UNSEEN);
    return result;
}

static int watched_execv(const char *path, char *const *words)
{
    dayu_record_ending(TRACE_ENDING_EXEC);
    return goes_on(execv(path, words));
}

static int watched_execvp(const char *path, char *const *words)
{
    dayu_record_ending(TRACE_ENDING_EXEC);
    return goes_on(execvp(path, words));
}

static int watched_execve(const char *path, char *const *words, char *const *variables)
{
    dayu_record_ending(TRACE_ENDING_EXEC);
    return goes_on(execve(path, words, variables));
}

static int watched_execl(const char *program, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    int result = dayu_record_exec_list(DAYU_EXECL, program, first, rest);
    va_end(rest);
    return result;
}

static int watched_execlp(const char *program, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    int result = dayu_record_exec_list(DAYU_EXECLP, program, first, rest);
    va_end(rest);
    return result;
}

static int watched_execle(const char *program, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    int result = dayu_record_exec_list(DAYU_EXECLE, program, first, rest);
    va_end(rest);
    return result;
}

/* The parent leaves by a call of _exit inside the C library. */
static int watched_daemon(int keep_folder, int keep_streams)
{
    dayu_record_ending(TRACE_ENDING_EXIT);
    return goes_on(daemon(keep_folder, keep_streams));
}

static int watched_kill(pid_t pid, int signal)
{
    dayu_record_signalling(pid, signal);
    return kill(pid, signal);
}

static uintptr_t replacement_for(const char *name)
{
    const struct {
        const char *name;
        uintptr_t function;
    } replacements[] = {
        {"_exit", (uintptr_t)watched_exit},    {"_Exit", (uintptr_t)watched_exit},
        {"execv", (uintptr_t)watched_execv},   {"execvp", (uintptr_t)watched_execvp},
        {"execve", (uintptr_t)watched_execve}, {"execl", (uintptr_t)watched_execl},
        {"execlp", (uintptr_t)watched_execlp}, {"execle", (uintptr_t)watched_execle},
        {"daemon", (uintptr_t)watched_daemon}, {"kill", (uintptr_t)watched_kill},
    };
    for (size_t i = 0; i < sizeof replacements / sizeof *replacements; i++)
        if (name[0] == replacements[i].name[0] && !strcmp(name, replacements[i].name))
            return replacements[i].function;
    return 0;
}

static void rebind(const struct object *object, const Elf64_Rela *relocations, size_t first,
                   size_t bytes)
{
    for (size_t i = first; relocations && i < bytes / sizeof *relocations; i++) {
        int type = (int)ELF64_R_TYPE(relocations[i].r_info);
        const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(relocations[i].r_info)];
        if ((type != CALL_SLOT && type != ADDRESS_SLOT) || symbol->st_shndx != SHN_UNDEF)
            continue;
        uintptr_t function = replacement_for(object->names + symbol->st_name);
        if (function)
            dayu_record_fill_slot((void **)(object->base + relocations[i].r_offset),
                                  (void *)function);
    }
}

static uintptr_t value_of(const Elf64_Dyn *entry, int64_t tag)
{
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The loader has usually added the base already. */
static const void *address_of(const struct object *object, const Elf64_Dyn *entries, int64_t tag)
{
    uintptr_t value = value_of(entries, tag);
    return (const void *)(value && value < object->base ? object->base + value : value);
}

static int visit_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    (void)context;
    if (info->dlpi_name[0] && !strstr(info->dlpi_name, "/libpython"))
        return 0;
    struct object object = {.base = info->dlpi_addr};
    const Elf64_Dyn *entries = NULL;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *header = &info->dlpi_phdr[i];
        if (header->p_type == PT_DYNAMIC)
            entries = (const Elf64_Dyn *)(object.base + header->p_vaddr);
    }
    if (!entries)
        return 0;
    object.symbols = address_of(&object, entries, DT_SYMTAB);
    object.names = address_of(&object, entries, DT_STRTAB);
    if (!object.symbols || !object.names)
        return 0;
    rebind(&object, address_of(&object, entries, DT_JMPREL), 0, value_of(entries, DT_PLTRELSZ));
    rebind(&object, address_of(&object, entries, DT_RELA), value_of(entries, DT_RELACOUNT),
           value_of(entries, DT_RELASZ));
    return 0;
}

void imports_watch_endings(void)
{
    static bool watching;
    if (__atomic_exchange_n(&watching, true, __ATOMIC_RELAXED))
        return;
    int error = errno;
    dl_iterate_phdr(visit_object, NULL);
    errno = error;
}
