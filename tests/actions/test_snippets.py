"""Every snippet that an action can print runs against its real library, and has its effect there.

`dayu-analyze cures` fills them in for the dataset /x, with chunks of (4, 6) and a cache of 3 MiB. Those for
MPI are in matrix/check_mpi_snippets.py, and commands that are built from the user's in test_commands.py."""

import functools
import json
import re
import shutil
import subprocess
from contextlib import ExitStack

import h5py
import netCDF4
import numpy as np
import pandas as pd
import pytest
import tables
import xarray as xr
import zarr
from sandbox import PREFIX

VALUES = np.arange(48.0).reshape(8, 6)
CACHE = 3 << 20
MPI_KINDS = {"use-collective", "collective-metadata", "read-and-broadcast", "balance-writers"}
MPI_KINDS |= {"stripe-file", "align-writes"}
MPI_CURES = {"share_file", "write_from_ranks"}
CREATING = {"rechunk", "change-filter", "newer-format", "skip-fill", "consolidate"}
LISTING = subprocess.check_output([PREFIX / "bin/dayu-analyze", "cures", "--format", "json"])
SNIPPETS = [s for s in json.loads(LISTING) if s["kind"] not in MPI_KINDS and s["cure"] not in MPI_CURES]


def of(*libraries):
    return [snippet for snippet in SNIPPETS if snippet["library"] in libraries]


def name(snippet):
    return f"{snippet['cure']}-{snippet['library']}{'-on-zarr' * snippet['zarr']}"


def creates(snippet):
    return (
        snippet["kind"] in CREATING
        or snippet["cure"] == "define_first"
        or "endian" in snippet["code"].lower()
    )


def make_input(path):
    with netCDF4.Dataset(path, "w") as f:
        f.createDimension("t", 8), f.createDimension("y", 6)
        f.createVariable("x", "f8", ("t", "y"), zlib=True, complevel=6, chunksizes=(2, 3))[:] = VALUES


def check_file(snippet, path):
    """The dataset /x is stored as the cure says."""
    cure = snippet["cure"]
    if cure == "define_first":
        with open(path, "rb") as file:
            assert file.read(4) == b"\x89HDF" or file.seek(0, 2) > 65536
        return
    with h5py.File(path) as f:
        x = f["x"]
        if snippet["kind"] == "rechunk":
            assert x.chunks == ((4, 6) if re.search(r"4[,x] ?6|6, 4", snippet["code"]) else None)
        elif cure == "lighter_filter":
            assert x.compression == "lzf" or x.compression_opts == 1
        elif cure == "no_filter":
            assert x.compression is None
        elif cure == "skip_fill":
            assert x.id.get_create_plist().get_fill_time() == h5py.h5d.FILL_TIME_NEVER
        elif cure == "newer_format":
            assert f.id.get_create_plist().get_version()[0] >= 3


@pytest.fixture
def scope(tmp_path, monkeypatch):
    """What Python snippets may take for granted."""
    monkeypatch.chdir(tmp_path)
    default_cache = netCDF4.get_chunk_cache()
    frame = pd.DataFrame(VALUES, columns=list("abcdef"))
    yield {
        **{"np": np, "h5py": h5py, "netCDF4": netCDF4, "xr": xr, "pd": pd, "tables": tables, "zarr": zarr},
        **{"functools": functools, "path": "in.nc", "paths": ["in.nc"], "key": "x", "i": 0, "wanted": "f4"},
        **{"values": VALUES, "parts": [VALUES, VALUES], "frame": frame, "frames": [frame, frame]},
        **{"dimensions": ("t", "y"), "dimension": "t", "folder": "out.zarr", "attributes": {"units": "K"}},
    }
    netCDF4.set_chunk_cache(*default_cache)


def run(snippet, scope):
    """Also checks the values that it reads."""
    code = snippet["code"]
    if "[0:4, 0:6] = " in code:
        scope["values"] = -VALUES[:4]
    exec(code, scope)
    if "load" in scope:
        assert scope["load"](scope["path"]) is scope["load"](scope["path"])
        np.testing.assert_array_equal(np.asarray(scope["load"](scope["path"]))[:4], VALUES[:4])
    if "block = " in code:
        np.testing.assert_array_equal(scope["block"], VALUES[4:])
    elif code.startswith(("values = ", "frame = ")):
        read = np.atleast_2d(scope[code.split()[0]])
        np.testing.assert_array_equal(read, VALUES[: len(read)])


def opens(snippet):
    return re.search(r"^(f|store|ds|z) = |def load|before xarray", snippet["code"], re.MULTILINE)


@pytest.mark.parametrize("snippet", of("h5py"), ids=name)
def test_h5py(snippet, scope):
    fresh = creates(snippet) or snippet["cure"] == "edit_in_place"
    with h5py.File("in.nc", "w") as f:
        if not fresh:
            f.create_dataset("x", data=VALUES, chunks=(2, 3))
    if not opens(snippet):
        scope["f"] = h5py.File("in.nc", "r+")
        scope["x"] = scope["f"].get("x")
    run(snippet, scope)
    with scope.get("f") or h5py.File("in.nc") as f:
        if str(CACHE) in snippet["code"]:
            assert f["x"].id.get_access_plist().get_chunk_cache()[:2] == (2003, CACHE)
        if "x" not in f:
            f["x"] = VALUES
    check_file(snippet, "in.nc")


@pytest.mark.parametrize("snippet", of("netCDF4"), ids=name)
def test_netcdf4(snippet, scope):
    make_input("in.nc")
    first, _, rest = snippet["code"].partition("\n")
    if snippet["cure"] == "define_first":
        snippet = snippet | {"code": f"{first}\nf.createVariable('x', 'f8', dimensions)\n{rest}"}
    if creates(snippet):
        kind = "NETCDF3_64BIT_OFFSET" if snippet["cure"] == "define_first" else "NETCDF4"
        scope["f"] = netCDF4.Dataset("in.nc", "w", format=kind)
        scope["f"].createDimension("t", 8), scope["f"].createDimension("y", 6)
    elif not opens(snippet):
        scope["f"] = netCDF4.Dataset("in.nc", "a")
        scope["x"] = scope["f"]["x"]
    run(snippet, scope)
    with scope.get("f") or netCDF4.Dataset("in.nc") as f:
        if str(CACHE) in snippet["code"]:
            assert f["x"].get_var_chunk_cache()[:2] == (CACHE, 2003)
        if "x" not in f.variables:
            f.createVariable("x", "f8", ("t", "y"))
    check_file(snippet, "in.nc")


def check_store(snippet, array):
    if snippet["kind"] == "rechunk":
        assert array.chunks == (4, 6)
    elif snippet["kind"] == "change-filter":
        names = [codec.to_dict()["configuration"]["cname"] for codec in array.compressors]
        assert names == (["lz4"] if snippet["cure"] == "lighter_filter" else [])
    np.testing.assert_array_equal(abs(array[:8]), VALUES)


@pytest.mark.filterwarnings("ignore:Consolidated metadata")
@pytest.mark.parametrize("snippet", of("xarray"), ids=name)
def test_xarray(snippet, scope):
    ds = xr.Dataset({"x": (("t", "y"), VALUES)})
    scope |= {"ds": ds, "x": ds["x"], "datasets": [ds, ds], "path": "in.zarr" if snippet["zarr"] else "in.nc"}
    if not creates(snippet):
        ds.to_zarr("in.zarr") if snippet["zarr"] else make_input("in.nc")
    run(snippet, scope)
    scope["ds"].close()
    if snippet["zarr"]:
        if "before to_zarr" in snippet["code"]:
            assert scope["ds"]["x"].chunks == ((4, 4), (6,))
        check_store(snippet, zarr.open_array("in.zarr/x"))
        return
    if str(CACHE) in snippet["code"]:
        with netCDF4.Dataset("in.nc") as f:
            assert f["x"].get_var_chunk_cache()[:2] == (CACHE, 2003)
    check_file(snippet, "in.nc")


@pytest.mark.parametrize("snippet", of("zarr"), ids=name)
def test_zarr(snippet, scope):
    scope |= {"path": "in.zarr/x", "group": zarr.create_group("in.zarr")}
    if not creates(snippet):
        scope["z"] = scope["group"].create_array("x", data=VALUES)
    run(snippet, scope)
    check_store(snippet, zarr.open_array("in.zarr/x"))


@pytest.mark.parametrize("snippet", of("pandas", "PyTables"), ids=name)
def test_pandas_and_pytables(snippet, scope):
    code, by_pandas = snippet["code"], snippet["library"] == "pandas"
    with ExitStack() as files:
        if by_pandas and not creates(snippet):
            scope["frame"].to_hdf("in.nc", key="x", format="table", index=False)
        elif not by_pandas:
            with tables.open_file("in.nc", "w") as f:
                f.create_table("/", "table", np.zeros(3, [("a", "f8")])).cols.a.create_index()
                if not creates(snippet):
                    f.create_carray("/", "x", obj=VALUES)
        if code.startswith("store."):
            scope["store"] = files.enter_context(pd.HDFStore("in.nc"))
        elif not by_pandas and not opens(snippet):
            f = scope["f"] = files.enter_context(tables.open_file("in.nc", "a"))
            scope |= {"x": getattr(f.root, "x", None), "table": f.root.table}
        run(snippet, scope)
        if "filters" in scope:
            scope["f"].create_carray("/", "x", obj=VALUES, filters=scope["filters"])
        for handle in "store", "f":
            if handle in scope:
                files.callback(scope[handle].close)
        if str(CACHE) in code:
            file = scope["store"].root._v_file if by_pandas else scope["f"]
            assert file.params["CHUNK_CACHE_SIZE"] == CACHE
        if snippet["kind"] == "skip-index" and by_pandas:
            assert scope["store"].root.x.table.indexed == ("create_table_index" in code)
    if snippet["kind"] == "change-filter":
        with tables.open_file("in.nc") as f:
            filters = {leaf.filters.complib for leaf in f.walk_nodes("/", "Leaf") if leaf.name != "table"}
        assert filters == {"blosc:lz4" if snippet["cure"] == "lighter_filter" else None}
    elif creates(snippet):
        check_file(snippet, "in.nc")


@pytest.mark.parametrize("snippet", of("CDO", "NCO", "HDF5's tools", "netCDF's tools"), ids=name)
def test_tools(box, snippet):
    code = snippet["code"]
    if snippet["library"] == "CDO":
        if not shutil.which("cdo"):
            pytest.skip("no cdo on PATH")
        code += "" if code.startswith("cdo") else "\ncdo copy in.nc out.nc"
    make_input(box / "in.nc")
    if snippet["cure"] == "define_first":
        box.run(["ncks", "-O", "-3", "in.nc", "in.nc"])
    elif "h5repack" in code or "contiguous" in code:
        box.run(["nccopy", "-d", "0" if snippet["kind"] == "rechunk" else "6", "in.nc", "plain.nc"])
        (box / "plain.nc").replace(box / "in.nc")
    box.run(["bash", "-ec", code])
    output = box / code.split()[-1]
    check_file(snippet, output)
    with netCDF4.Dataset(output) as f:
        np.testing.assert_array_equal(f["x"][:], VALUES)


# A compiled snippet stands between a line that prepares for it and one that finishes its file. The latter
# prints the size of the chunk cache that the dataset then has.
HDF5_C = {
    "program": """#include <hdf5.h>
#include <stdio.h>
hid_t file, dataset, space, type, fapl, dapl, dcpl;
hsize_t start[] = {0, 0}, count[] = {4, 6}, shape[] = {8, 6};
double values[48];
int i;
const char *path;
size_t size;
int main(void) {
%s
}""",
    "start": """path = "%s"; type = H5T_NATIVE_DOUBLE; space = H5Screate_simple(2, shape, NULL);
        fapl = H5Pcreate(H5P_FILE_ACCESS); dapl = H5Pcreate(H5P_DATASET_ACCESS); dataset = 0;
        dcpl = H5Pcreate(H5P_DATASET_CREATE); H5Pset_chunk(dcpl, 2, shape);""",
    "open file": "file = H5Fopen(path, H5F_ACC_RDWR, fapl);",
    "open dataset": 'dataset = H5Dopen2(file, "x", H5P_DEFAULT);',
    "create": """file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, fapl);
        dataset = H5Dcreate2(file, "x", type, space, H5P_DEFAULT, dcpl, H5P_DEFAULT);""",
    "finish": """H5Pget_chunk_cache(H5Dget_access_plist(dataset), NULL, &size, NULL);
        printf("%zu\\n", size); H5Dclose(dataset); H5Fclose(file);""",
}
HDF5_FORTRAN = {
    "program": """use hdf5
implicit none
integer(hid_t) :: file, dataset, space, type, fapl, dapl, dcpl
integer(hsize_t) :: start(2) = 0, count(2) = [6, 4], extent(2) = [6, 8]
integer(size_t) :: slots, bytes
double precision :: values(6, 8) = 0
integer :: status, i = 0
real :: weight
character(20) :: path
call h5open_f(status)
%s
end""",
    "start": """path = "%s"; type = H5T_NATIVE_DOUBLE; call h5screate_simple_f(2, extent, space, status)
        call h5pcreate_f(H5P_FILE_ACCESS_F, fapl, status)
        call h5pcreate_f(H5P_DATASET_ACCESS_F, dapl, status)
        call h5pcreate_f(H5P_DATASET_CREATE_F, dcpl, status); call h5pset_chunk_f(dcpl, 2, extent, status)""",
    "open file": "call h5fopen_f(path, H5F_ACC_RDWR_F, file, status)",
    "open dataset": 'call h5dopen_f(file, "x", dataset, status)',
    "create": """call h5fcreate_f(path, H5F_ACC_TRUNC_F, file, status, access_prp=fapl)
        call h5dcreate_f(file, "x", type, space, dataset, status, dcpl)""",
    "finish": """call h5dget_access_plist_f(dataset, dapl, status)
        call h5pget_chunk_cache_f(dapl, slots, bytes, weight, status); print *, bytes
        call h5dclose_f(dataset, status); call h5fclose_f(file, status)""",
}
NETCDF_C = {
    "program": """#include <netcdf.h>
#include <stdio.h>
int ncid, varid, status, i, axes[2];
size_t start[] = {0, 0}, count[] = {4, 6}, size;
double values[48];
const char *path;
int main(void) {
%s
}""",
    "start": 'path = "%s"; nc_set_chunk_cache(1 << 20, 1009, 0.75);',
    "open file": "nc_open(path, NC_WRITE, &ncid);",
    "open dataset": 'nc_inq_varid(ncid, "x", &varid);',
    "begin": """nc_create(path, %s, &ncid);
        nc_def_dim(ncid, "t", 8, axes); nc_def_dim(ncid, "y", 6, axes + 1);""",
    "formats": ("NC_NETCDF4", "NC_CLOBBER"),
    "define": 'nc_def_var(ncid, "x", NC_DOUBLE, 2, axes, &varid);',
    "check": "if (status) return 1;",
    "finish": """nc_get_var_chunk_cache(ncid, varid, &size, NULL, NULL);
        printf("%zu\\n", size); nc_close(ncid);""",
}
NETCDF_FORTRAN = {
    "program": """use netcdf
implicit none
integer :: ncid, varid, status, old_mode, t, y, bytes, slots, weight, i = 0, start(2) = 1, count(2) = [6, 4]
integer, external :: nf_get_var_chunk_cache
double precision :: values(6, 4) = 0
character(20) :: path
%s
end""",
    "start": 'path = "%s"',
    "open file": "status = nf90_open(path, NF90_WRITE, ncid)",
    "open dataset": 'status = nf90_inq_varid(ncid, "x", varid)',
    "begin": """status = nf90_create(path, %s, ncid)
        status = nf90_def_dim(ncid, "t", 8, t); status = nf90_def_dim(ncid, "y", 6, y)""",
    "formats": ("NF90_NETCDF4", "NF90_CLOBBER"),
    "define": 'status = nf90_def_var(ncid, "x", NF90_DOUBLE, [y, t], varid)',
    "check": "if (status /= 0) error stop",
    "finish": """status = nf90_inquire(ncid, formatNum=t); bytes = 0
        if (t == NF90_FORMAT_NETCDF4) status = nf_get_var_chunk_cache(ncid, varid, bytes, slots, weight)
        print *, bytes * 2**20; status = nf90_close(ncid)""",
}


def surround(snippet, words):
    code = f"{snippet['code']}\n{words.get('check', '')}"
    if creates(snippet) and "create" in words:
        return [code, words["create"]]
    if creates(snippet):
        begin = words["begin"] % words["formats"][snippet["cure"] == "define_first"]
        return (
            [begin, code, words["define"]]
            if "before" in code and "fill" in code
            else [begin, words["define"], code]
        )
    if re.search("h5dopen", code, re.IGNORECASE):
        return [words["open file"], code]
    if re.search(r"(h5fopen(_f)?|_open)\(", code, re.IGNORECASE):
        return [code, words["open dataset"]]
    return [words["open file"], words["open dataset"], code]


@pytest.mark.parametrize(
    "library, words, source, flags",
    [
        ("HDF5 in C", HDF5_C, "all.c", ["-Werror", "-Wall"]),
        ("netCDF in C", NETCDF_C, "all.c", ["-Werror", "-Wall", "-lnetcdf"]),
        ("HDF5 in Fortran", HDF5_FORTRAN, "all.f90", ["-ffree-line-length-none", "-lhdf5_fortran"]),
        ("netCDF in Fortran", NETCDF_FORTRAN, "all.f90", ["-ffree-line-length-none", "-lnetcdff"]),
    ],
    ids=["hdf5-c", "netcdf-c", "hdf5-fortran", "netcdf-fortran"],
)
def test_compiled(box, library, words, source, flags):
    compiler = "cc" if source.endswith(".c") else "gfortran"
    if not shutil.which(compiler):
        pytest.skip(f"no {compiler} on PATH")
    lines = []
    for number, snippet in enumerate(of(library)):
        make_input(box / f"{number}.nc")
        lines += [words["start"] % f"{number}.nc", *surround(snippet, words), words["finish"]]
    (box / source).write_text(words["program"] % "\n".join(lines))
    done = box.run([box.compile(box / source, "-O0", *flags, compiler=compiler)])
    assert done.stderr == ""
    for number, (snippet, cache) in enumerate(zip(of(library), done.stdout.split(), strict=True)):
        assert int(cache) == CACHE or str(CACHE) not in snippet["code"], snippet
        check_file(snippet, box / f"{number}.nc")


def test_the_listing_for_people(box):
    shown = box.analyze("cures", " Enlarge-Cache").stdout
    assert "rdcc_nbytes" in shown and "set_var_chunk_cache" in shown and "lru_cache" not in shown
    assert "no code" in box.analyze("cures", "run-together").stdout
    assert "keep-open" in box.analyze("cures", "keepopen", status=2).stderr
