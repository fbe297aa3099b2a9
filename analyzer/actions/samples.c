#include "actions/samples.h"

#include "formats/formats.h"

static const char *const cure_names[] = {
#define ADVICE(ID, name) [ADVICE_##ID] = #name,
#include "findings/advice_table.h"
#undef ADVICE
};

static const char *const library_names[] = {
    [LIBRARY_H5PY] = "h5py",
    [LIBRARY_NETCDF4_PYTHON] = "netCDF4",
    [LIBRARY_XARRAY] = "xarray",
    [LIBRARY_ZARR] = "zarr",
    [LIBRARY_PANDAS] = "pandas",
    [LIBRARY_PYTABLES] = "PyTables",
    [LIBRARY_HDF5_C] = "HDF5 in C",
    [LIBRARY_HDF5_FORTRAN] = "HDF5 in Fortran",
    [LIBRARY_NETCDF_C] = "netCDF in C",
    [LIBRARY_NETCDF_FORTRAN] = "netCDF in Fortran",
    [LIBRARY_CDO] = "CDO",
    [LIBRARY_NCO] = "NCO",
    [LIBRARY_HDF5_TOOLS] = "HDF5's tools",
    [LIBRARY_NETCDF_TOOLS] = "netCDF's tools",
};

static void sample_clear(void *pointer)
{
    Sample *sample = pointer;
    g_free(sample->title);
    g_free(sample->code);
}

static bool is_repeat(const GArray *samples, const Sample *sample)
{
    FOR_EACH_VALUE (Sample, other, samples)
        if (other->cure == sample->cure && other->library == sample->library &&
            g_str_equal(other->code, sample->code))
            return true;
    return false;
}

static void add_sample(GArray *samples, const Phrase *phrase)
{
    const Cure *cure = cure_of(phrase->advice);
    GString *title = g_string_new(NULL), *code = g_string_new(NULL);
    phrase_fill(phrase, cure->title, title);
    cure_write(phrase, code);
    Sample sample = {.kind = cure->action,
                     .cure = cure_names[phrase->advice->kind],
                     .library = library_names[phrase->library],
                     .for_zarr = phrase_is_about_zarr(phrase),
                     .title = g_string_free(title, FALSE),
                     .code = g_string_free(code, FALSE)};
    if (*sample.code && !is_repeat(samples, &sample))
        g_array_append_val(samples, sample);
    else
        sample_clear(&sample);
}

/* With and without the advice's flag, and its shape where the cure can do without. */
static void add_variants(GArray *samples, const Phrase *phrase, Advice *advice)
{
    static const int64_t shape[] = {4, 6};
    for (int variant = 0; variant < (advice->kind == ADVICE_FEWER_CHUNKS ? 4 : 2); variant++) {
        advice->flags = variant % 2;
        advice->shape = variant < 2 ? shape : NULL;
        add_sample(samples, phrase);
    }
}

GArray *samples_of_cures(void)
{
    g_autoptr(Workflow) workflow = workflow_new();
    g_autoptr(GPtrArray) processes = g_ptr_array_new(), steps = g_ptr_array_new();
    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Advice));
    Process process = {0};
    Stage stage = {.name = "solve", .steps = steps};
    Step step = {.name = "solve", .label = "solve", .quoted = "solve", .stage = &stage};
    File file = {.path = "in.nc"};
    Dataset dataset = {.file = &file, .name = "/x"};
    Finding finding = {.steps = steps, .subjects = subjects, .advice = list};
    step.processes = processes;
    g_ptr_array_add(processes, &process);
    g_ptr_array_add(steps, &step);
    g_array_append_vals(subjects, &(Subject){&file, &dataset}, 1);
    g_array_append_vals(
        list, &(Advice){.bytes = 3 << 20, .count = 2003, .rank = 2, .text = "[0:4, 0:6]"}, 1);

    GArray *samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    g_array_set_clear_func(samples, sample_clear);
    Advice *advice = &g_array_index(list, Advice, 0);
    for (advice->kind = 0; advice->kind < ADVICE_KINDS; advice->kind++) {
        Phrase phrase = phrase_of_finding(workflow, &finding, advice);
        for (Library library = 0; library < G_N_ELEMENTS(library_names); library++) {
            phrase.library = library;
            file.format = library == LIBRARY_ZARR ? &zarr_format : &hdf5_format;
            if (!cure_of(advice)->action || !library_names[library])
                continue;
            add_variants(samples, &phrase, advice);
            file.format = &zarr_format;
            if (library == LIBRARY_XARRAY)
                add_variants(samples, &phrase, advice);
        }
    }
    return samples;
}
