#include "ingest/inodes.h"

#include <string.h>

typedef enum { BY_BIRTH, BY_STAMP, BY_NAME_AND_STAMP } ClueKind;

typedef struct {
    int64_t kind, host, subject, time, size;
} Clue;

/* Stands for a clue that fits several files. */
static File several;

static guint clue_hash(const void *key)
{
    const Clue *clue = key;
    uint64_t sum = (uint64_t)clue->subject * 0x9e3779b97f4a7c15 +
                   (uint64_t)(clue->time ^ clue->host ^ clue->kind);
    return (guint)(sum ^ sum >> 32);
}

static gboolean clue_equal(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(Clue)) == 0;
}

Inodes *inodes_new(void)
{
    return g_hash_table_new_full(clue_hash, clue_equal, g_free, NULL);
}

static void note(Inodes *inodes, Clue clue, File *file)
{
    if (g_hash_table_lookup(inodes, &clue) != file)
        g_hash_table_insert(inodes, g_memdup2(&clue, sizeof clue), file);
}

static Clue name_clue(const char *path, Stamp stamp)
{
    return (Clue){BY_NAME_AND_STAMP, 0, g_str_hash(last_component(path)), stamp.mtime, stamp.size};
}

void inodes_remember(Inodes *inodes, const Opening *opening, Stamp stamp)
{
    File *file = opening->file;
    /* Also without its host: a file server sees as local what its clients see as shared. */
    const int64_t hosts[] = {(intptr_t)file->host, 0};
    for (size_t i = 0; opening->inode && i < G_N_ELEMENTS(hosts); i++) {
        if (opening->birth)
            note(inodes, (Clue){BY_BIRTH, hosts[i], opening->inode, opening->birth, 0}, file);
        if (stamp.size >= 0)
            note(inodes, (Clue){BY_STAMP, hosts[i], opening->inode, stamp.mtime, stamp.size}, file);
    }
    if (stamp.size > 0 && opening->mode & TRACE_MODE_WRITE) {
        Clue clue = name_clue(opening->path, stamp);
        File *known = g_hash_table_lookup(inodes, &clue);
        note(inodes, clue, known && known != file ? &several : file);
    }
}

File *inodes_find(Inodes *inodes, const Opening *opening, const char *host)
{
    const int64_t hosts[] = {(intptr_t)host, 0};
    for (size_t i = 0; opening->inode && i < G_N_ELEMENTS(hosts); i++) {
        Clue clues[] = {
            {BY_BIRTH, hosts[i], opening->inode, opening->birth, 0},
            {BY_STAMP, hosts[i], opening->inode, opening->before.mtime, opening->before.size}};
        for (size_t j = 0; j < G_N_ELEMENTS(clues); j++) {
            File *file = g_hash_table_lookup(inodes, &clues[j]);
            if (file &&
                (!host || !file->host || (host == file->host && opening->device == file->device)))
                return file;
        }
    }
    return NULL;
}

File *inodes_find_original(Inodes *inodes, const Opening *opening)
{
    if (opening->mode & TRACE_MODE_WRITE)
        return NULL;
    Clue clue = name_clue(opening->path, opening->before);
    File *file = g_hash_table_lookup(inodes, &clue);
    return file && file != &several && file->fate != FATE_REPLACED &&
                   stamp_equal(file->stamp, opening->before)
               ? file
               : NULL;
}

static Clue stamp_clue(Stamp stamp)
{
    return (Clue){BY_STAMP, 0, 0, stamp.mtime, stamp.size};
}

void inodes_find_copied(const GPtrArray *files)
{
    g_autoptr(GHashTable) inputs = inodes_new();
    FOR_EACH (File, file, files) {
        const Opening *first = file->openings->pdata[0];
        if (!file->creator && first->before.size > 0)
            note(inputs, stamp_clue(first->before), file);
    }
    FOR_EACH (File, file, files) {
        FOR_EACH (Opening, opening, file->creator ? file->openings : NULL) {
            Clue clue = stamp_clue(opening->after);
            const File *copy = g_hash_table_lookup(inputs, &clue);
            file->copied_untraced |= copy && copy->created > opening->closed;
        }
    }
}
