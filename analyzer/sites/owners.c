#include "sites/owners.h"

#include <fnmatch.h>

#define BUILD_TOOLS                                                                                \
    "^(\\S*/)?(\\w+-\\S+-)?(cc1|cc1plus|f951|lto1|as|ld(\\.[a-z]+)?|lld|collect2|ar|ranlib|g?cc|"  \
    "[cg]\\+\\+|gfortran|clang(\\+\\+)?|flang|nvcc|ptxas|ifort|ifx|ic[px]+)(-[0-9.]+)?( |$)"

typedef struct {
    const char *patterns; /* as the shell's, with spaces between */
    Owner owner;
} Row;

/* A package that is not listed may be the user's own. */
static const Row packages[] = {
    {"h5py h5py.libs", {ROLE_LIBRARY, LIBRARY_H5PY}},
    {"netCDF4 net[cC][dD][fF]4.libs", {ROLE_LIBRARY, LIBRARY_NETCDF4_PYTHON}},
    {"xarray", {ROLE_LIBRARY, LIBRARY_XARRAY}},
    {"zarr", {ROLE_LIBRARY, LIBRARY_ZARR}},
    {"pandas", {ROLE_LIBRARY, LIBRARY_PANDAS}},
    {"tables", {ROLE_LIBRARY, LIBRARY_PYTABLES}},
    {"dask distributed", {ROLE_LIBRARY, LIBRARY_DASK}},
    {"numpy", {ROLE_LIBRARY, LIBRARY_NUMPY}},
    {"h5netcdf hdf5storage hdf5plugin hickle anndata scanpy mudata loompy pynwb hdmf hdmf_zarr "
     "nexusformat silx fabio iris rioxarray rasterio osgeo cfgrib cf_xarray flox kerchunk "
     "virtualizarr icechunk obstore tensorstore numcodecs fsspec pyarrow fastparquet polars scipy "
     "astropy matplotlib PIL imageio tifffile skimage nibabel torch tensorflow keras jax yaml "
     "ruamel tomli openpyxl mpi4py",
     {ROLE_LIBRARY, LIBRARY_NONE}},
    {"IPython ipykernel ipykernel_launcher.py traitlets tornado zmq jupyter_* nbclient nbconvert "
     "nbformat papermill marimo nest_asyncio.py debugpy coverage click typer fire hydra absl "
     "pytest _pytest pluggy joblib loky multiprocess pathos billiard celery ray parsl luigi "
     "prefect snakemake snakemake_* toolz cytoolz tlz cloudpickle dill decorator* wrapt tqdm "
     "numba llvmlite cffi anyio greenlet gevent typing_extensions.py six.py dayu "
     "legacy_api_wrap deprecated makefun smart_open reretry retry tenacity filelock pulp",
     {ROLE_RUNTIME, LIBRARY_NONE}},
    {NULL, {ROLE_USER, LIBRARY_NONE}},
};

static const Row standard_modules[] = {
    {"threading.py queue.py concurrent asyncio", {ROLE_WAITING, LIBRARY_NONE}},
    {NULL, {ROLE_RUNTIME, LIBRARY_NONE}},
};

/* Code without a file, other than what was typed, is made by libraries. */
static const Row other_python[] = {
    {"<string> <stdin> <stdin>-* <console> <python-input-* <ipython-input-*",
     {ROLE_USER, LIBRARY_NONE}},
    {"<* */lib/dayu/python/dayu/*", {ROLE_RUNTIME, LIBRARY_NONE}},
    {NULL, {ROLE_USER, LIBRARY_NONE}},
};

static const Row shared_libraries[] = {
    {"libhdf5*fortran* libhdf5*f90*", {ROLE_LIBRARY, LIBRARY_HDF5_FORTRAN}},
    {"libhdf5*", {ROLE_LIBRARY, LIBRARY_HDF5_C}},
    {"libnetcdff*", {ROLE_LIBRARY, LIBRARY_NETCDF_FORTRAN}},
    {"libnetcdf*", {ROLE_LIBRARY, LIBRARY_NETCDF_C}},
    {"libpnetcdf* libpio[cf].* libadios2* libgdal* libcgns* libsilo* libopenPMD* libarrow*",
     {ROLE_LIBRARY, LIBRARY_NONE}},
    {"libc.so* libc-* ld-* libpthread* libstdc++* libc++* libgcc_s* libgfortran* libifcore* "
     "libflang* libgomp* libomp* libiomp* libtbb* libffi* libmpi[._]* libmpich* libmpifort* "
     "libopen-* mca_* lib[at]san* libdarshan*",
     {ROLE_RUNTIME, LIBRARY_NONE}},
    {NULL, {ROLE_USER, LIBRARY_NONE}},
};

static const Row programs[] = {
    {"cdo", {ROLE_TOOL, LIBRARY_CDO}},
    {"ncap2 ncatted ncbo ncdiff ncea ncecat nces ncflint ncks ncpdq ncra ncrcat ncrename ncwa",
     {ROLE_TOOL, LIBRARY_NCO}},
    {"h5repack h5copy h5dump h5diff h5ls h5stat h5import h5repack-shared h5dump-shared",
     {ROLE_TOOL, LIBRARY_HDF5_TOOLS}},
    {"nccopy ncdump ncgen ncgen3", {ROLE_TOOL, LIBRARY_NETCDF_TOOLS}},
    {NULL, {ROLE_USER, LIBRARY_NONE}},
};

/* What static linking and templates put into the user's module. */
static const Row symbols[] = {
    {"__h5*_MOD_* h5*_mp_*", {ROLE_LIBRARY, LIBRARY_HDF5_FORTRAN}},
    {"H5[A-Z_]* H5open H5close _ZN2H5* _ZNK2H5*", {ROLE_LIBRARY, LIBRARY_HDF5_C}},
    {"__netcdf*_MOD_* netcdf_mp_* nf_*_", {ROLE_LIBRARY, LIBRARY_NETCDF_FORTRAN}},
    {"nc_open* nc_create* nc__* nc_close nc_sync nc_enddef nc_def_* nc_get_* nc_put_* nc_inq* "
     "nc[34]_* NC_* NC[34]_* ncio_* _ZN6netCDF* _ZNK6netCDF*",
     {ROLE_LIBRARY, LIBRARY_NETCDF_C}},
    {"_ZN8HighFive* _ZNK8HighFive*", {ROLE_LIBRARY, LIBRARY_NONE}},
    {"_start __libc_* _IO_* _gfortran_* _ZNSt* _ZNKSt* _ZSt*", {ROLE_RUNTIME, LIBRARY_NONE}},
    {NULL, {ROLE_USER, LIBRARY_NONE}},
};

static const Row headers[] = {
    {"*/highfive/*", {ROLE_LIBRARY, LIBRARY_NONE}},
    {"/usr/include/* */include/c++/* */sysroot/usr/include/*", {ROLE_RUNTIME, LIBRARY_NONE}},
    {NULL, {ROLE_USER, LIBRARY_NONE}},
};

static bool matches(const char *patterns, const char *name)
{
    g_auto(GStrv) each = g_strsplit(patterns, " ", -1);
    for (char **pattern = each; *pattern; pattern++)
        if (fnmatch(*pattern, name, 0) == 0)
            return true;
    return false;
}

static Owner look_up(const Row *row, const char *name)
{
    while (row->patterns && !(name && matches(row->patterns, name)))
        row++;
    return row->owner;
}

/* The component that follows the last `marker` and the next slash; NULL if there is none. */
static char *component_after(const char *path, const char *marker)
{
    const char *found = g_strrstr(path, marker);
    const char *slash = found ? strchr(found + 1, '/') : NULL;
    return slash ? g_strndup(slash + 1, strcspn(slash + 1, "/")) : NULL;
}

Owner owner_of_code(const struct trace_code *code)
{
    g_autofree char *name = g_path_get_basename(code->path);
    if (code->kind == TRACE_CODE_PROGRAM)
        return look_up(programs, name);
    Owner owner = look_up(shared_libraries, code->kind == TRACE_CODE_LIBRARY ? name : NULL);
    if (owner.role != ROLE_USER)
        return owner;

    g_autofree char *package = component_after(code->path, "-packages/");
    if (package)
        return look_up(packages, package);
    if (matches("*/lib/python3.*/* */lib64/python3.*/*", code->path)) {
        g_autofree char *module = component_after(code->path, "/python3.");
        return look_up(standard_modules, module);
    }
    return look_up(other_python, code->path);
}

bool command_builds(const char *command)
{
    static GRegex *tools;
    if (g_once_init_enter(&tools))
        g_once_init_leave(&tools, g_regex_new(BUILD_TOOLS, G_REGEX_RAW, 0, NULL));
    return command && g_regex_match(tools, command, 0, NULL);
}

Owner owner_of_place(const Place *place)
{
    /* gfortran adds a `main` that calls the program. */
    if (place->language == LANGUAGE_FORTRAN && g_strcmp0(place->function, "main") == 0)
        return (Owner){ROLE_RUNTIME, LIBRARY_NONE};
    Owner owner = look_up(headers, place->file);
    return owner.role == ROLE_USER ? look_up(symbols, place->symbol) : owner;
}
