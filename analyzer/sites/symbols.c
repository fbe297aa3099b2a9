/* Uses libdw without libdwfl, whose search for debug information may ask a server. */
#include "sites/symbols.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEEPEST_SCOPE 64

struct Symbols {
    Elf *elf; /* the module, or the file that its debug information was moved to */
    Dwarf *dwarf;
    GHashTable *places; /* by address */
    GStringChunk *strings;
};

static char *build_id_of(Elf *elf)
{
    const void *bytes;
    ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);
    GString *text = g_string_new(NULL);
    for (ssize_t i = 0; i < size; i++)
        g_string_append_printf(text, "%02x", ((const guint8 *)bytes)[i]);
    return g_string_free(text, false);
}

static Elf *open_elf(const char *path, const struct trace_code *module)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    elf_cntl(elf, ELF_C_FDREAD);
    close(descriptor);

    g_autofree char *build_id = build_id_of(elf);
    if (module->build_id ? g_str_equal(build_id, module->build_id) : code_is(module, &status))
        return elf;
    elf_end(elf);
    return NULL;
}

/* As `objcopy --add-gnu-debuglink` leaves it: beside the module. */
static Elf *open_debug_file(Elf *elf, const struct trace_code *module)
{
    GElf_Word checksum;
    const char *name = dwelf_elf_gnu_debuglink(elf, &checksum);
    g_autofree char *folder = g_path_get_dirname(module->path);
    g_autofree char *path = name ? g_build_filename(folder, name, NULL) : NULL;
    return path ? open_elf(path, module) : NULL;
}

Symbols *symbols_open(const struct trace_code *module)
{
    Elf *elf = open_elf(module->path, module);
    if (!elf)
        return NULL;
    Elf *debug = open_debug_file(elf, module);
    if (debug)
        elf_end(elf);
    Symbols *symbols = g_new(Symbols, 1);
    symbols->elf = debug ? debug : elf;
    symbols->dwarf = dwarf_begin_elf(symbols->elf, DWARF_C_READ, NULL);
    symbols->places = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    symbols->strings = g_string_chunk_new(1024);
    return symbols;
}

void symbols_close(Symbols *symbols)
{
    if (!symbols)
        return;
    dwarf_end(symbols->dwarf);
    elf_end(symbols->elf);
    g_hash_table_unref(symbols->places);
    g_string_chunk_free(symbols->strings);
    g_free(symbols);
}

static const char *find_symbol(Elf *elf, uint64_t address)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        for (int i = 0; gelf_getsym(data, i, &symbol); i++)
            if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
                address - symbol.st_value < symbol.st_size)
                return elf_strptr(elf, header.sh_link, symbol.st_name);
    }
    return NULL;
}

/* C++ writes a name as its length and its letters, and `a::b::c` as N, three names and E. */
static const char *last_mangled_name(const char *symbol, size_t *length)
{
    const char *name = symbol, *at = symbol + strlen("_Z");
    bool nested = *at == 'N';
    for (at += strspn(at, "NKL"); g_ascii_isdigit(*at) && (nested || name == symbol);) {
        char *letters;
        size_t count = g_ascii_strtoull(at, &letters, 10);
        name = letters;
        *length = strnlen(name, count);
        at = name + *length;
    }
    return name;
}

/* Without what compilers add: `f.constprop.0`, `__module_MOD_f`, `_ZN5space1fEv`. */
static const char *plain_name(Symbols *symbols, const char *symbol)
{
    if (!symbol)
        return NULL;
    const char *member = strstr(symbol, "_MOD_");
    const char *name = member ? member + strlen("_MOD_") : symbol;
    size_t length = strcspn(name, ".");
    if (g_str_has_prefix(symbol, "_Z"))
        name = last_mangled_name(symbol, &length);
    return g_string_chunk_insert_len(symbols->strings, name, (gssize)length);
}

static Language language_of(Dwarf_Die *unit)
{
    switch (dwarf_srclang(unit)) {
    case DW_LANG_C_plus_plus:
    case DW_LANG_C_plus_plus_03:
    case DW_LANG_C_plus_plus_11:
    case DW_LANG_C_plus_plus_14:
        return LANGUAGE_CXX;
    case DW_LANG_Fortran77:
    case DW_LANG_Fortran90:
    case DW_LANG_Fortran95:
    case DW_LANG_Fortran03:
    case DW_LANG_Fortran08:
        return LANGUAGE_FORTRAN;
    default:
        return LANGUAGE_C;
    }
}

static void set_line(Symbols *symbols, Place *place, Dwarf_Die *unit, const char *file, int line)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute));
    if (!file || line <= 0)
        return;
    g_autofree char *path = g_canonicalize_filename(file, folder && *folder == '/' ? folder : "/");
    place->file = g_string_chunk_insert_const(symbols->strings, path);
    place->line = line;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

static Place *innermost(GArray *places)
{
    return &g_array_index(places, Place, places->len - 1);
}

static void enter_function(Symbols *symbols, Dwarf_Die *unit, Dwarf_Die *die, GArray *places)
{
    Dwarf_Files *files;
    if (dwarf_tag(die) == DW_TAG_inlined_subroutine) {
        if (dwarf_getsrcfiles(unit, &files, NULL) == 0)
            set_line(symbols, innermost(places), unit,
                     dwarf_filesrc(files, number_of(die, DW_AT_call_file), NULL, NULL),
                     (int)number_of(die, DW_AT_call_line));
        Place inlined = {.language = innermost(places)->language};
        g_array_append_val(places, inlined);
    }
    if (dwarf_diename(die))
        innermost(places)->function = plain_name(symbols, dwarf_diename(die));
    dwarf_decl_line(die, &innermost(places)->function_line);
}

/* dwarf_getscopes misses Fortran's contained procedures, which lie outside their parent's code. */
static bool search_scopes(Symbols *symbols, Dwarf_Die *unit, Dwarf_Die *scope, uint64_t address,
                          GArray *places, int depth)
{
    Dwarf_Die die;
    for (bool more = depth < DEEPEST_SCOPE && dwarf_child(scope, &die) == 0; more;
         more = dwarf_siblingof(&die, &die) == 0) {
        int tag = dwarf_tag(&die);
        bool holds = (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
                     dwarf_haspc(&die, address) > 0;
        if (holds)
            enter_function(symbols, unit, &die, places);
        if (search_scopes(symbols, unit, &die, address, places, depth + 1) || holds)
            return true;
    }
    return false;
}

/* Clang writes no index of addresses, so each unit is asked. */
static void add_debug_information(Symbols *symbols, uint64_t address, GArray *places)
{
    Dwarf_Die unit, split;
    uint8_t type;
    Dwarf_CU *each = NULL;
    do {
        if (dwarf_get_units(symbols->dwarf, each, &each, NULL, &type, &unit, &split) != 0)
            return;
    } while (!unit.cu || dwarf_haspc(&unit, address) <= 0);

    Dwarf_Die *scope = type == DW_UT_skeleton && split.cu ? &split : &unit;
    innermost(places)->language = language_of(scope);
    search_scopes(symbols, &unit, scope, address, places, 0);
    Dwarf_Line *line = dwarf_getsrc_die(&unit, address);
    int number = 0;
    dwarf_lineno(line, &number);
    set_line(symbols, innermost(places), &unit, dwarf_linesrc(line, NULL, NULL), number);
}

const GArray *symbols_at(Symbols *symbols, uint64_t address)
{
    GArray *places = g_hash_table_lookup(symbols->places, GSIZE_TO_POINTER(address));
    if (places)
        return places;
    places = g_array_new(false, false, sizeof(Place));
    g_hash_table_insert(symbols->places, GSIZE_TO_POINTER(address), places);

    Place outermost = {.symbol = find_symbol(symbols->elf, address - 1)};
    if (outermost.symbol) {
        outermost.function = plain_name(symbols, outermost.symbol);
        g_array_append_val(places, outermost);
        add_debug_information(symbols, address - 1, places);
    }
    return places;
}
