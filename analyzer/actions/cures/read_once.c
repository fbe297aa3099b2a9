/* read-once: keep values in memory. */
#include "actions/cure.h"

#define LOAD_ONCE "values = ds[{variable}]{slices}.load()  # once, before the loop"

const Cure read_once_cure = {
    .sentence = "Read {them} once and keep {them} in memory{? ({size})?}.",
    .action = "read-once",
    .title = "Read {objects} once",
    .place = AT_READS,
    .settles = "keep-open enlarge-cache batch-calls read-whole rechunk",
    .snippets = SNIPPETS(
        {LIBRARY_H5PY, "values = f[{quoted}]{slices}  # once, before the loop"},
        {LIBRARY_NETCDF4_PYTHON, "values = f[{quoted}]{slices}  # once, before the loop"},
        {LIBRARY_XARRAY, LOAD_ONCE},
        {LIBRARY_PANDAS, "frame = pd.read_hdf(path, key)  # once, before the loop"},
        {LIBRARY_PYTABLES, "values = f.get_node({absolute}).read()  # once, before the loop"}),
    .zarr_snippets = SNIPPETS({LIBRARY_ZARR, "values = z{slices}  # once, before the loop"},
                              {LIBRARY_XARRAY, LOAD_ONCE}),
};

const Cure read_once_if_fits_cure = {
    .sentence = "Keep it in memory if {size} fits there; if not, stage it to the node's own disk.",
};

#define CACHED "@functools.lru_cache\ndef load(path):\n"

const Cure cache_loader_cure = {
    .sentence = "Cache the values{? ({size})?}{? in {function}()?}. All callers "
                "then share one copy, and must not change it.",
    .action = "read-once",
    .title = "Load {objects} once",
    .place = AT_OPENING,
    .settles = "read-once keep-open enlarge-cache batch-calls read-whole rechunk",
    .snippets =
        SNIPPETS({LIBRARY_H5PY, CACHED "    with h5py.File(path) as f: return f[{quoted}]{slices}"},
                 {LIBRARY_NETCDF4_PYTHON,
                  CACHED "    with netCDF4.Dataset(path) as f: return f[{quoted}]{slices}"},
                 {LIBRARY_XARRAY, CACHED
                  "    with xr.open_dataset(path) as ds: return ds[{variable}]{slices}.values"},
                 {LIBRARY_PANDAS, CACHED "    return pd.read_hdf(path, key)"}),
};

const Cure read_coordinates_once_cure = {
    .sentence = "If they are the same in every file, take them from the first alone.",
    .action = "read-once",
    .title = "Read {objects} from one file only",
    .place = AT_READS,
    .settles = "read-once change-filter",
    .snippets = SNIPPETS({LIBRARY_XARRAY, "ds = xr.open_mfdataset(paths, data_vars=\"minimal\", "
                                          "coords=\"minimal\", compat=\"override\")"}),
};
