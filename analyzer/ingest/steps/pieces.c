#include "ingest/steps/pieces.h"

/* How far one process has come. */
typedef struct {
    Piece *current;
    GHashTable *calls_made; /* a list of pieces, by job */
} Progress;

typedef struct {
    const Program *program;
    GPtrArray *pieces;
    GHashTable *progress;   /* by Share */
    GHashTable *calls_made; /* likewise, by all the ranks of a launch together */
} Sorting;

static GHashTable *lists_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static GPtrArray *list_for(GHashTable *lists, const Call *job)
{
    GPtrArray *list = g_hash_table_lookup(lists, job);
    if (!list)
        g_hash_table_insert(lists, (Call *)job, list = g_ptr_array_new());
    return list;
}

static void progress_free(void *pointer)
{
    Progress *progress = pointer;
    g_hash_table_unref(progress->calls_made);
    g_free(progress);
}

static Piece *add_piece(Sorting *sorting, const Call *job, const Visit *first, Piece *previous)
{
    Piece *piece = g_new(Piece, 1);
    *piece = (Piece){.job = job, .first = first, .previous = previous};
    if (previous && !previous->next)
        previous->next = piece;
    g_ptr_array_add(sorting->pieces, piece);
    return piece;
}

/* A job is called anew when its first line comes again after other work. Anything else is a thread
 * of it going on. */
static Piece *piece_of_job(Sorting *sorting, Progress *progress, const Call *job,
                           const Visit *visit)
{
    GPtrArray *own = list_for(progress->calls_made, job);
    Piece *latest = own->len ? g_ptr_array_index(own, own->len - 1) : NULL;
    if (latest && (latest == progress->current || visit->frame != latest->first->frame))
        return latest;
    GPtrArray *all = sorting->program->is_launch ? list_for(sorting->calls_made, job) : own;
    guint turn = own->len;
    if (turn == all->len)
        g_ptr_array_add(all, add_piece(sorting, job, visit, progress->current));
    if (all != own)
        g_ptr_array_add(own, g_ptr_array_index(all, turn));
    return g_ptr_array_index(own, turn);
}

static Piece *piece_of_flat_code(Sorting *sorting, const Progress *progress, const Visit *visit)
{
    const GPtrArray *pieces = sorting->pieces;
    if (!pieces->len)
        return add_piece(sorting, NULL, visit, NULL);
    /* Ranks start together. A worker starts where the program stands. */
    Piece *piece = progress->current
                       ? progress->current
                       : pieces->pdata[sorting->program->is_launch ? 0 : pieces->len - 1];
    const Visit *source = visit->writes ? visit->awaits : visit->source;
    bool reads_own_work = source && source->piece == piece;
    if (!piece->job && !reads_own_work)
        return piece;
    if (!piece->flat_sequel)
        piece->flat_sequel = add_piece(sorting, NULL, visit, progress->current);
    return piece->flat_sequel;
}

static void place(Sorting *sorting, Visit *visit, Call *call)
{
    Progress *progress = g_hash_table_lookup(sorting->progress, visit->share);
    if (!progress) {
        progress = g_memdup2(&(Progress){NULL, lists_new()}, sizeof *progress);
        g_hash_table_insert(sorting->progress, (Share *)visit->share, progress);
    }
    const Call *job = call_job(call);
    Piece *piece = progress->current;
    /* A library's own thread works for whoever is at work. */
    if (visit->client)
        piece = visit->client->piece;
    else if (visit->frame || !piece || !piece->job)
        piece = job ? piece_of_job(sorting, progress, job, visit)
                    : piece_of_flat_code(sorting, progress, visit);
    progress->current = visit->piece = piece;
    if (visit->frame)
        piece->common = calls_common(piece->common, call);
    piece->reads |= visit->reads && !visit->writes;
    piece->writes |= visit->writes;
    if (visit->source && visit->source->piece != piece)
        piece->in_flow = visit->source->piece->in_flow = true;
}

static Piece *survivor_of(Piece *piece)
{
    while (piece && piece->absorbed_by)
        piece = piece->absorbed_by;
    return piece;
}

static void absorb(Piece *whole, Piece *part)
{
    part->absorbed_by = whole;
    whole->reads |= part->reads;
    whole->writes |= part->writes;
    whole->in_flow |= part->in_flow;
    if (!whole->job && part->job) {
        whole->job = part->job;
        whole->common = part->common;
    } else if (!whole->job && part->common) {
        whole->common = calls_common(whole->common, part->common);
    }
    if (part->first->time < whole->first->time)
        whole->first = part->first;
}

/* What only reads passes its values on in memory, and what only writes got them so. Such a piece
 * stands alone only if it is a job with a part in the flow of data. */
static Piece *host_of(Piece *piece)
{
    Piece *previous = survivor_of(piece->previous), *next = survivor_of(piece->next);
    if (!piece->writes) {
        bool feeds_next = next && next->writes && !next->reads && (!piece->job || !next->job);
        if (feeds_next || !piece->in_flow)
            return next ? next : previous;
    } else if (!piece->reads && !piece->job && !piece->in_flow) {
        return previous ? previous : next;
    }
    return NULL;
}

GPtrArray *pieces_find(const Program *program, GArray *visits, Calls *calls)
{
    FOR_EACH_VALUE (Visit, visit, visits) {
        Call *call = calls_find(calls, visit->frame);
        if (visit->source)
            calls_note_flow(calls_find(calls, visit->source->frame), call);
    }
    calls_split(calls);

    g_autoptr(GHashTable) progress = g_hash_table_new_full(NULL, NULL, NULL, progress_free);
    g_autoptr(GHashTable) calls_made = lists_new();
    Sorting sorting = {program, g_ptr_array_new_with_free_func(g_free), progress, calls_made};
    FOR_EACH_VALUE (Visit, visit, visits)
        place(&sorting, visit, calls_find(calls, visit->frame));

    FOR_EACH (Piece, piece, sorting.pieces) {
        Piece *host = host_of(piece);
        if (host && host != piece)
            absorb(host, piece);
    }
    FOR_EACH_VALUE (Visit, visit, visits)
        visit->piece = survivor_of(visit->piece);
    return sorting.pieces;
}
