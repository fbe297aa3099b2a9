#include "facts/typical.h"

#include <string.h>

#define US 1e-6
#define NS 1e-9

/* clang-format off */
/*                                     file       dataset   lookup   read      write       piece     byte */
static const Overheads compiled =     {0,         0,        0,       {0,        0},        0.3 * US, 0,        false};
static const Overheads netcdf =       {500 * US,  50 * US,  2 * US,  {5 * US,   5 * US},   0,        0,        true};
static const Overheads h5py =         {60 * US,   30 * US,  10 * US, {5 * US,   40 * US},  2 * US,   0,        false};
static const Overheads netcdf4 =      {1000 * US, 100 * US, 5 * US,  {50 * US,  50 * US},  0,        0.3 * NS, true};
static const Overheads xarray =       {3000 * US, 300 * US, 10 * US, {200 * US, 300 * US}, 2 * US,   0.5 * NS, true};
static const Overheads pytables =     {300 * US,  100 * US, 15 * US, {20 * US,  40 * US},  0.3 * US, 0,        false};
static const Overheads pandas =       {500 * US,  300 * US, 20 * US, {500 * US, 800 * US}, 0.3 * US, 0.5 * NS, false};
static const Overheads zarr =         {500 * US,  0,        0,       {300 * US, 700 * US}, 0,        0.4 * NS, false};
static const Overheads zarr_update =  {1200 * US, 0,        0,       {0,        0},        0,        0,        false};
static const Overheads unaccounted =  {0};
/* clang-format on */

static const Overheads *overheads_of(const Site *site, const Process *process)
{
    switch (site ? site->library : LIBRARY_NONE) {
    case LIBRARY_H5PY:
        return &h5py;
    case LIBRARY_NETCDF4_PYTHON:
        return &netcdf4;
    case LIBRARY_XARRAY:
        return &xarray;
    case LIBRARY_PYTABLES:
        return &pytables;
    case LIBRARY_PANDAS:
        return &pandas;
    case LIBRARY_NETCDF_C:
    case LIBRARY_NETCDF_FORTRAN:
    case LIBRARY_NETCDF_TOOLS:
    case LIBRARY_CDO:
    case LIBRARY_NCO:
        return &netcdf;
    default:
        return process && strstr(process->command, "python") ? &h5py : &compiled;
    }
}

const Overheads *overheads_of_opening(const Opening *opening)
{
    const File *file = opening->file;
    if (file->whole && file->whole->format->is_store)
        return file->chunk_of                     ? &unaccounted
               : opening->mode & TRACE_MODE_WRITE ? &zarr_update
                                                  : &zarr;
    bool by_library = opening->layer == TRACE_LAYER_HDF5 ||
                      (file->format->has_datasets && !file->format->uses_libhdf5);
    return by_library && !opening->sniffing ? overheads_of(opening->site, opening->process)
                                            : &unaccounted;
}

const Overheads *overheads_of_access(const Access *access)
{
    const GPtrArray *processes = access->step->processes;
    if (access->dataset->file->format->is_store)
        return &zarr;
    if (access->dataset->kind != DATASET_ARRAY)
        return &unaccounted;
    return overheads_of(access->opened_at, processes ? processes->pdata[0] : NULL);
}

double access_call_weight(const Access *access)
{
    return MAX(1, overheads_of_access(access)->call[TRACE_READ] / h5py.call[TRACE_READ]);
}

typedef struct {
    const char *name;
    double per_byte[2]; /* by action */
    bool slow;
} Filter;

static const Filter filters[] = {
    {"deflate", {5 * NS, 30 * NS}, true},
    {"gzip", {5 * NS, 35 * NS}, true},
    {"zlib", {5 * NS, 30 * NS}, true},
    {"bzip2", {40 * NS, 90 * NS}, true},
    {"bz2", {40 * NS, 90 * NS}, true},
    {"lzma", {30 * NS, 300 * NS}, true},
    {"lzf", {2 * NS, 8 * NS}, false},
    {"shuffle", {0.5 * NS, 0.5 * NS}, false},
    {"fletcher32", {0.5 * NS, 0.5 * NS}, false},
    {"crc32c", {0.2 * NS, 0.2 * NS}, false},
};
static const Filter other_filter = {NULL, {1.2 * NS, 4 * NS}, false};

/* Deflate's highest levels search this much longer. */
#define HIGH_LEVEL_FACTOR 8

/* Takes the first filter off a list, and returns NULL at its end. Zarr may say "numcodecs.bz2". */
static const Filter *next_filter(const char **list)
{
    if (!*list || !**list)
        return NULL;
    const char *name = *list + (g_str_has_prefix(*list, "numcodecs.") ? strlen("numcodecs.") : 0);
    size_t length = strcspn(name, ",");
    *list = name + length + (name[length] == ',');
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
        if (strlen(filters[i].name) == length && strncmp(filters[i].name, name, length) == 0)
            return &filters[i];
    return &other_filter;
}

double typical_filtering(const Dataset *dataset, int action)
{
    double seconds = 0;
    const char *list = dataset->filters;
    for (const Filter *filter; (filter = next_filter(&list));)
        seconds += filter->per_byte[action];
    return action == TRACE_WRITE && dataset->deflate_level > 6 ? HIGH_LEVEL_FACTOR * seconds
                                                               : seconds;
}

const char *slow_filter(const Dataset *dataset)
{
    const char *list = dataset->filters;
    for (const Filter *filter; (filter = next_filter(&list));)
        if (filter->slow)
            return filter->name;
    return NULL;
}

static bool is_number(const char *type)
{
    type += *type == '>';
    return *type && strchr("iuf", *type) && g_ascii_isdigit(type[1]);
}

static bool is_foreign(const char *type)
{
    return (*type == '>') != (G_BYTE_ORDER == G_BIG_ENDIAN) && strcmp(type + 1, "1") != 0;
}

/* It has routines for the machine's own types, and one that only swaps bytes. */
bool converts_in_software(const Access *access)
{
    const char *stored = access->dataset->type, *held = access->memory_type;
    return stored && held && is_number(stored) && is_number(held) &&
           (is_foreign(stored) || is_foreign(held)) &&
           strcmp(stored + (*stored == '>'), held + (*held == '>')) != 0;
}

double typical_conversion(const Access *access)
{
    const char *stored = access->dataset->type, *held = access->memory_type;
    if (!stored || !held)
        return 0;
    if (converts_in_software(access))
        return 80 * NS;
    bool plain = is_number(stored) && !strstr(stored, "f2") && !strstr(held, "f2");
    return plain ? 1.2 * NS : 10 * NS;
}
