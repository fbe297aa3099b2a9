/* Goes down each stack from its outermost frame, and keeps the user's. */
#include "sites/sites.h"

#include "base/base.h"
#include "base/names.h"
#include "sites/lost_lines.h"
#include "sites/owners.h"
#include "sites/snakemake.h"
#include "sites/text.h"

struct Sites {
    GStringChunk *strings;
    GHashTable *frames, *sites; /* sets */
    GPtrArray *by_index;
    GHashTable *origins; /* by what tells a code row from others */
    Texts *texts;
    LostLines *lost_lines;
    int preamble_lines; /* that Snakemake puts before a script; 0: unknown */
};

/* What a code row stands for, in any process. */
typedef struct {
    struct trace_code row;
    Owner owner;
    bool is_launcher;   /* an installed command, which only imports and calls a package */
    Symbols *symbols;   /* of the user's compiled code, and of what their Fortran calls; or NULL */
    const Text *script; /* that Snakemake ran this copy of; or NULL */
} Origin;

/* What a stack amounts to, down to one of its frames. */
typedef struct {
    Site site;
    bool in_library, waits; /* since the user's frame */
    bool in_tool, in_python;
    bool hosted; /* a library called the outermost of the user's frames, as in a cluster's worker */
    Site main_thread; /* where it waits for this one */
} Descent;

static guint hash_frame(const void *key)
{
    const Frame *frame = key;
    return (g_direct_hash(frame->file) * 31 + g_direct_hash(frame->caller)) * 31 + frame->line +
           g_direct_hash(frame->function);
}

static gboolean equal_frames(const void *first, const void *second)
{
    const Frame *a = first, *b = second;
    return a->file == b->file && a->function == b->function && a->line == b->line &&
           a->cell == b->cell && a->text == b->text && a->caller == b->caller;
}

static guint hash_site(const void *key)
{
    return g_direct_hash(((const Site *)key)->frame) + ((const Site *)key)->library;
}

static gboolean equal_sites(const void *first, const void *second)
{
    const Site *a = first, *b = second;
    return a->frame == b->frame && a->library == b->library && a->by_library == b->by_library &&
           a->handed_over == b->handed_over && a->by_runtime == b->by_runtime;
}

static void origin_free(void *origin)
{
    symbols_close(((Origin *)origin)->symbols);
    g_free(origin);
}

Sites *sites_new(void)
{
    Sites *sites = g_new(Sites, 1);
    *sites = (Sites){
        .strings = g_string_chunk_new(4096),
        .frames = g_hash_table_new_full(hash_frame, equal_frames, g_free, NULL),
        .sites = g_hash_table_new_full(hash_site, equal_sites, g_free, NULL),
        .by_index = g_ptr_array_new(),
        .origins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, origin_free),
        .texts = texts_new(),
        .lost_lines = lost_lines_new(),
    };
    g_ptr_array_add(sites->by_index, NULL);
    return sites;
}

void sites_free(Sites *sites)
{
    if (!sites)
        return;
    g_hash_table_unref(sites->frames);
    g_hash_table_unref(sites->sites);
    g_hash_table_unref(sites->origins);
    g_ptr_array_unref(sites->by_index);
    g_string_chunk_free(sites->strings);
    texts_free(sites->texts);
    lost_lines_free(sites->lost_lines);
    g_free(sites);
}

const Site *sites_at(const Sites *sites, unsigned index)
{
    return g_ptr_array_index(sites->by_index, index);
}

static const char *keep_string(Sites *sites, const char *string)
{
    return string ? g_string_chunk_insert_const(sites->strings, string) : NULL;
}

static const Site *keep_site(Sites *sites, Site site)
{
    if (!site.frame && !site.library && !site.by_library && !site.by_runtime)
        return NULL;
    Site *kept = g_hash_table_lookup(sites->sites, &site);
    if (!kept) {
        site.index = sites->by_index->len;
        kept = g_memdup2(&site, sizeof site);
        g_hash_table_add(sites->sites, kept);
        g_ptr_array_add(sites->by_index, kept);
    }
    return kept;
}

/* `frame` has its caller. */
static void enter_user_code(Sites *sites, Descent *descent, Frame frame)
{
    frame.file = keep_string(sites, frame.file);
    frame.function = keep_string(sites, frame.function);
    frame.text = keep_string(sites, frame.text);
    frame.depth = frame.caller ? frame.caller->depth + 1 : 0;
    Frame *kept = g_hash_table_lookup(sites->frames, &frame);
    if (!kept)
        g_hash_table_add(sites->frames, kept = g_memdup2(&frame, sizeof frame));
    if (!frame.caller)
        descent->hosted = descent->in_library;
    descent->site = (Site){.frame = kept};
    descent->in_library = descent->waits = false;
}

static void enter_other_code(Descent *descent, Owner owner)
{
    descent->waits |= owner.role == ROLE_WAITING || owner.library == LIBRARY_ZARR ||
                      owner.library == LIBRARY_DASK;
    if (owner.role != ROLE_LIBRARY)
        return;
    if (!descent->in_library)
        descent->site.library = owner.library;
    descent->in_library = true;
    descent->site.by_library = owner.library == LIBRARY_HDF5_C || owner.library == LIBRARY_NETCDF_C;
}

static bool is_launcher(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *python = g_build_filename(folder, "python3", NULL);
    return g_str_has_suffix(folder, "/bin") && !g_str_has_suffix(path, ".py") &&
           g_file_test(python, G_FILE_TEST_EXISTS);
}

static Origin *find_origin(Sites *sites, const struct trace_code *row)
{
    if (!row->path)
        return NULL;
    g_autofree char *key = g_strdup_printf("%d %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s",
                                           row->kind, row->size, row->mtime, row->path);
    Origin *origin = g_hash_table_lookup(sites->origins, key);
    if (origin)
        return origin;
    origin = g_new(Origin, 1);
    g_autofree char *path = *row->path == '/' ? g_canonicalize_filename(row->path, NULL) : NULL;
    *origin = (Origin){.row = *row};
    origin->row.path = keep_string(sites, path ? path : row->path);
    origin->owner = owner_of_code(&origin->row);
    origin->row.build_id = keep_string(sites, row->build_id);
    if (!sites->preamble_lines)
        sites->preamble_lines = snakemake_preamble_lines(sites->texts, origin->row.path);
    if (snakemake_script_name(origin->row.path))
        origin->script = snakemake_find_script(sites->texts, origin->row.path);
    if (origin->owner.role == ROLE_USER && row->kind == TRACE_CODE_PYTHON)
        origin->is_launcher = is_launcher(row->path);
    else if (origin->owner.role == ROLE_USER)
        origin->symbols = symbols_open(row);
    g_hash_table_insert(sites->origins, g_steal_pointer(&key), origin);
    return origin;
}

static void trace_back_to_script(const Sites *sites, const Origin *copy, Frame *frame)
{
    frame->file = copy->script->path;
    frame->line = sites->preamble_lines ? MAX(0, frame->line - sites->preamble_lines) : 0;
    if (mtime_of(&copy->script->status) <= copy->row.mtime)
        frame->text = text_line(copy->script, frame->line);
}

static Frame python_frame(Sites *sites, const struct trace_process *process, const Origin *origin,
                          const struct trace_frame *row)
{
    const char *path = origin->row.path;
    Frame frame = {.file = path, .line = row->line, .language = LANGUAGE_PYTHON};
    frame.function = g_strcmp0(row->function, "<module>") == 0 ? NULL : row->function;
    if (text_is_cell(path)) {
        const Text *cell = texts_cell(sites->texts, path, process->directory);
        frame.file = cell ? cell->path : path;
        frame.cell = cell ? cell->cell : -1;
        frame.text = text_line(cell, frame.line);
        return frame;
    }
    if (origin->script) {
        trace_back_to_script(sites, origin, &frame);
        return frame;
    }
    /* A file that changed since the process began may have been read before that. */
    const Text *text = texts_file(sites->texts, path);
    if (text && !(code_is(&origin->row, &text->status) && origin->row.mtime <= process->wall))
        text = NULL;
    /* Snakemake runs a translation, whose lines are not the file's. */
    g_autofree char *rule = snakemake_name_rule(frame.function);
    if (rule)
        frame.function = keep_string(sites, rule);
    if (rule || snakemake_is_snakefile(path))
        frame.line = rule ? snakemake_rule_line(text, rule) : 0;
    frame.text = text_line(text, frame.line);
    return frame;
}

static void enter_python(Sites *sites, const struct trace_process *process, Descent *descent,
                         const Origin *origin, const struct trace_frame *row)
{
    const Frame *caller = descent->site.frame;
    const char *function = row->function ? row->function : "";
    descent->in_python = true;
    /* Workers are started by `python -c`. Deeper down, libraries make such code with `exec`. */
    bool is_made_up = g_str_equal(origin->row.path, "<string>") &&
                      (caller ? caller->file != origin->row.path : row->caller != 0);
    if (caller && !caller->caller && g_str_equal(caller->file, "<string>") &&
        (g_str_has_suffix(origin->row.path, "/multiprocessing/spawn.py") ||
         g_str_has_suffix(origin->row.path, "/multiprocessing/forkserver.py")))
        descent->site.frame = NULL;

    if (origin->owner.role != ROLE_USER) {
        enter_other_code(descent, origin->owner);
        descent->site.by_library |= strstr(function, "magic_number") != NULL;
    } else if (!origin->is_launcher && !is_made_up) {
        Frame frame = python_frame(sites, process, origin, row);
        /* Before Python 3.12, a comprehension is a function. */
        bool is_inline =
            caller && caller->file == frame.file && g_str_has_suffix(function, "comp>");
        frame.function = is_inline ? caller->function : frame.function;
        frame.caller = is_inline ? caller->caller : caller;
        enter_user_code(sites, descent, frame);
    }
}

/* A library without its source here is the user's only if it looks home-made: installed ones have
 * a version in their name, or are Python's extensions. */
static bool is_home_made(const Descent *descent, const Origin *origin)
{
    return origin->row.kind == TRACE_CODE_PROGRAM ||
           (!descent->in_python && g_str_has_suffix(origin->row.path, ".so") &&
            !g_str_has_prefix(origin->row.path, "/usr/lib"));
}

static void enter_place(Sites *sites, Descent *descent, const Origin *origin, const Place *place)
{
    Owner owner = owner_of_place(place);
    bool is_inner = descent->in_library && !place->file && origin->row.kind == TRACE_CODE_PROGRAM;
    const Text *text = place->file ? texts_file(sites->texts, place->file) : NULL;
    if (owner.role == ROLE_USER && !text && !is_home_made(descent, origin))
        owner.role = ROLE_LIBRARY;
    if (owner.role != ROLE_USER || is_inner) {
        enter_other_code(descent, owner);
        return;
    }
    bool is_current = text && mtime_of(&text->status) <= origin->row.mtime;
    int line = lost_lines_find(sites->lost_lines, place);
    if (is_current && place->language == LANGUAGE_FORTRAN)
        line = lost_lines_start(text, line);
    Frame frame = {
        .file = place->file ? place->file : origin->row.path,
        .function = place->function,
        .line = line,
        .language = place->language,
        .text = is_current ? text_line(text, line) : NULL,
        .caller = descent->site.frame,
    };
    enter_user_code(sites, descent, frame);
}

static void enter_compiled(Sites *sites, Descent *descent, const Origin *origin, uint64_t address)
{
    bool is_users = origin->symbols && origin->owner.role == ROLE_USER;
    const GArray *places =
        is_users && !descent->in_tool ? symbols_at(origin->symbols, address) : NULL;
    for (guint i = 0; places && i < places->len; i++)
        enter_place(sites, descent, origin, &g_array_index(places, Place, i));
    if (places && places->len)
        return;

    Owner owner = origin->owner;
    if (owner.role == ROLE_USER && origin->row.kind != TRACE_CODE_PROGRAM)
        owner.role = ROLE_LIBRARY;
    if (owner.role != ROLE_USER && owner.role != ROLE_TOOL) {
        enter_other_code(descent, owner);
    } else if (!descent->site.frame || descent->site.frame->file == origin->row.path) {
        enter_user_code(sites, descent, (Frame){.file = origin->row.path});
        descent->site.library = owner.library;
        descent->in_library = descent->in_tool = owner.role == ROLE_TOOL;
    }
}

static Site conclude(const Descent *descent)
{
    Site site = descent->site;
    if (!site.frame && descent->main_thread.frame) {
        site.frame = descent->main_thread.frame;
        site.library = descent->main_thread.library ? descent->main_thread.library : site.library;
        site.handed_over = true;
    }
    site.by_runtime = !site.frame && descent->in_python && !descent->in_library;
    return site;
}

/* Several of NCO's tools are links to one program, and the trace has the links' target. */
static Origin *find_tool(Sites *sites, Origin *program, const char *command)
{
    g_autofree char *folder = g_path_get_dirname(program->row.path);
    g_autofree char *first_word = g_strndup(command, strcspn(command, " "));
    g_autofree char *path = g_build_filename(folder, last_component(first_word), NULL);
    struct trace_code row = program->row;
    row.path = path;
    return owner_of_code(&row).library == program->owner.library ? find_origin(sites, &row)
                                                                 : program;
}

static Origin **find_origins(Sites *sites, const GArray *codes)
{
    Origin **origins = g_new0(Origin *, codes->len + 1);
    for (guint i = 0; i < codes->len; i++)
        origins[i + 1] = find_origin(sites, &g_array_index(codes, struct trace_code, i));
    return origins;
}

static void note_call(Sites *sites, const Origin *from, uint64_t address, Origin *to,
                      uint64_t inner_address)
{
    const GArray *places = symbols_at(from->symbols, address);
    const Place *place = places->len ? &g_array_index(places, Place, places->len - 1) : NULL;
    if (!place || place->language != LANGUAGE_FORTRAN || !place->file)
        return;
    const Text *source = texts_file(sites->texts, place->file);
    if (!source || mtime_of(&source->status) > from->row.mtime)
        return;
    to->symbols = to->symbols ? to->symbols : symbols_open(&to->row);
    const GArray *inner = to->symbols ? symbols_at(to->symbols, inner_address) : NULL;
    if (inner && inner->len)
        lost_lines_note(sites->lost_lines, place, address, source,
                        g_array_index(inner, Place, 0).function);
}

void sites_preview(Sites *sites, const GArray *codes, const GArray *frames)
{
    g_autofree Origin **origins = find_origins(sites, codes);
    FOR_EACH_VALUE (struct trace_frame, row, frames) {
        if ((guint)row->caller - 1 >= frames->len || (guint)row->code > codes->len)
            continue;
        const struct trace_frame *outer =
            &g_array_index(frames, struct trace_frame, row->caller - 1);
        const Origin *from = (guint)outer->code <= codes->len ? origins[outer->code] : NULL;
        Origin *to = origins[row->code];
        if (from && to && from->symbols && from->owner.role == ROLE_USER &&
            to->row.kind != TRACE_CODE_PYTHON)
            note_call(sites, from, (uint64_t)outer->address, to, (uint64_t)row->address);
    }
}

GPtrArray *sites_name(Sites *sites, const struct trace_process *process, const GArray *codes,
                      const GArray *frames)
{
    g_autofree Origin **origins = find_origins(sites, codes);
    for (guint id = 1; id <= codes->len; id++)
        if (origins[id] && origins[id]->owner.role == ROLE_TOOL && process->command)
            origins[id] = find_tool(sites, origins[id], process->command);
    GPtrArray *named = g_ptr_array_sized_new(frames->len);
    Descent *descents = g_new0(Descent, frames->len + 1);
    for (guint id = 1; id <= frames->len; id++) {
        const struct trace_frame *row = &g_array_index(frames, struct trace_frame, id - 1);
        const Origin *origin = (guint)row->code <= codes->len ? origins[row->code] : NULL;
        Descent descent = descents[(guint)row->caller < id ? row->caller : 0];
        if (!origin)
            descent = (Descent){.main_thread =
                                    descent.waits && !descent.hosted ? descent.site : (Site){0}};
        else if (origin->row.kind == TRACE_CODE_PYTHON)
            enter_python(sites, process, &descent, origin, row);
        else
            enter_compiled(sites, &descent, origin, (uint64_t)row->address);
        descents[id] = descent;
        g_ptr_array_add(named, (void *)keep_site(sites, conclude(&descent)));
    }
    g_free(descents);
    return named;
}
