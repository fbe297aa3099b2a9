/* netCDF-C reaches each format through a table of functions, whose types netcdf_dispatch.h makes
 * public. The entries of the netCDF-3 table are replaced, and each replacement calls what it found
 * there. Defining the functions here would have to guess which of several libraries was meant. */
#include "netcdf.h"

#include "netcdf_calls.h"
#include "record/slots.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

/* The table has been longer than this in every release. */
enum { ENTRIES_SEARCHED = 48 };

struct netcdf_library netcdf;
PER_THREAD int64_t netcdf_token;

static struct {
    int (*get_vara)(int, int, const size_t *, const size_t *, void *, int);
    int (*put_vara)(int, int, const size_t *, const size_t *, const void *, int);
    int (*get_vars)(int, int, const size_t *, const size_t *, const ptrdiff_t *, void *, int);
    int (*put_vars)(int, int, const size_t *, const size_t *, const ptrdiff_t *, const void *, int);
    int (*close)(int, void *);
    int (*abort)(int);
} original;

/* A strided call is made of one plain call for each element. Only the outer one counts. */
static void begin(struct netcdf_call *call)
{
    if (netcdf_token || call->variable < 0)
        return;
    netcdf_token = call->variable + 1;
    call->counts = true;
    call->began = dayu_record_now();
}

static int end(const struct netcdf_call *call, int status)
{
    enum { OUT_OF_RANGE = -60 }; /* NC_ERANGE: some values did not fit, and all were moved */

    if (!call->counts)
        return status;
    netcdf_token = 0;
    if ((status == 0 || status == OUT_OF_RANGE) && tracer_enter()) {
        netcdf_record_call(call);
        tracer_leave();
    }
    return status;
}

static int on_get_vara(int file, int variable, const size_t *start, const size_t *count,
                       void *values, int type)
{
    struct netcdf_call call = {TRACE_READ, file, variable, type, start, count, .values = values};
    begin(&call);
    return end(&call, original.get_vara(file, variable, start, count, values, type));
}

static int on_put_vara(int file, int variable, const size_t *start, const size_t *count,
                       const void *values, int type)
{
    struct netcdf_call call = {TRACE_WRITE, file, variable, type, start, count, .values = values};
    begin(&call);
    return end(&call, original.put_vara(file, variable, start, count, values, type));
}

static int on_get_vars(int file, int variable, const size_t *start, const size_t *count,
                       const ptrdiff_t *stride, void *values, int type)
{
    struct netcdf_call call = {TRACE_READ, file,  variable, type,
                               start,      count, stride,   .values = values};
    begin(&call);
    return end(&call, original.get_vars(file, variable, start, count, stride, values, type));
}

static int on_put_vars(int file, int variable, const size_t *start, const size_t *count,
                       const ptrdiff_t *stride, const void *values, int type)
{
    struct netcdf_call call = {TRACE_WRITE, file,  variable, type,
                               start,       count, stride,   .values = values};
    begin(&call);
    return end(&call, original.put_vars(file, variable, start, count, stride, values, type));
}

static void closing(int file)
{
    if (tracer_enter()) {
        netcdf_forget_file(file);
        tracer_leave();
    }
}

static int on_close(int file, void *parameters)
{
    closing(file);
    return original.close(file, parameters);
}

static int on_abort(int file)
{
    closing(file);
    return original.abort(file);
}

static void **find_entry(void **table, const void *function)
{
    for (int i = 0; table && function && i < ENTRIES_SEARCHED; i++)
        if (table[i] == function)
            return &table[i];
    return NULL;
}

/* Replaces all the entries or none. */
static bool replace_entries(void *library)
{
    struct {
        const char *name;
        void *replacement, **original, **entry;
    } all[] = {
        {"NC3_close", on_close, (void **)&original.close, NULL},
        {"NC3_abort", on_abort, (void **)&original.abort, NULL},
        {"NC3_get_vara", on_get_vara, (void **)&original.get_vara, NULL},
        {"NC3_put_vara", on_put_vara, (void **)&original.put_vara, NULL},
        {"NCDEFAULT_get_vars", on_get_vars, (void **)&original.get_vars, NULL},
        {"NCDEFAULT_put_vars", on_put_vars, (void **)&original.put_vars, NULL},
    };
    netcdf.options = dayu_record_start(TRACE_LAYER_PLAIN);
    void ***table = dlsym(library, "NC3_dispatch_table");
    bool complete = netcdf.options->rewrite_imports && table &&
                    (netcdf.inq_path = dlsym(library, "nc_inq_path")) &&
                    (netcdf.inq_format_extended = dlsym(library, "nc_inq_format_extended")) &&
                    (netcdf.inq_var = dlsym(library, "nc_inq_var")) &&
                    (netcdf.inq_dimlen = dlsym(library, "nc_inq_dimlen"));

    for (size_t i = 0; complete && i < sizeof all / sizeof *all; i++) {
        *all[i].original = dlsym(library, all[i].name);
        all[i].entry = find_entry(*table, *all[i].original);
        complete = all[i].entry != NULL;
    }
    for (size_t i = 0; complete && i < sizeof all / sizeof *all; i++)
        complete = dayu_record_fill_slot(all[i].entry, all[i].replacement);
    return complete;
}

/* One library is watched. The files of any other are known by their offsets. */
static bool is_watched(const void *caller)
{
    static const void *_Atomic chosen, *_Atomic watched;
    const void *none = NULL;
    Dl_info object;

    if (!dladdr(caller, &object) || !strstr(object.dli_fname, "libnetcdf"))
        return false;
    if (atomic_compare_exchange_strong(&chosen, &none, object.dli_fbase)) {
        /* It is never closed, so that the originals stay where they are. */
        void *library = dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
        if (library && replace_entries(library))
            watched = object.dli_fbase;
        else
            dlerror();
    }
    return watched == object.dli_fbase;
}

bool netcdf_watch(const void *caller, enum trace_action action)
{
    /* dladdr searches all of a library's symbols, and one place makes all its reads. */
    static PER_THREAD struct {
        const void *caller;
        bool watched;
    } last[2];

    if (last[action].caller != caller)
        last[action].watched = is_watched(caller);
    last[action].caller = caller;
    return last[action].watched;
}
