"""What the preloaded tracer records, checked in the trace itself."""

import errno
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

RENAME, LINK, REMOVE, RESIZE, DOCUMENT = range(4, 9)


@pytest.fixture(scope="module", params=["-O0", "-O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64"])
def calls(request, tmp_path_factory):
    program = tmp_path_factory.mktemp("programs") / "calls"
    source = Path(__file__).parent / "programs/calls.c"
    subprocess.run(["cc", *request.param.split(), source, "-o", program, "-pthread", "-lrt"], check=True)
    return program


@pytest.fixture(autouse=True)
def input_file(box):
    (box / "in").write_text("".join(f"{i:09}\n" for i in range(1000)))


def ranges(box, name, op):
    """The byte ranges that were moved. Ranges that touch are joined; a byte moved twice shows twice."""
    runs = box.query(
        "SELECT offset, size, count, stride FROM io WHERE file = ? AND op = ?", str(box / name), op
    )
    joined = []
    for start, size in sorted(
        (at + k * stride, size) for at, size, count, stride in runs for k in range(count)
    ):
        if joined and joined[-1][1] == start:
            joined[-1] = (joined[-1][0], start + size)
        else:
            joined.append((start, start + size))
    return joined


def files(box):
    return {str(Path(path).relative_to(box.folder)) for (path,) in box.query("SELECT path FROM file")}


EXPECTED = {  # what is read of "in", and written to "out"
    "sequential": ([(0, 100), (500, 600)], [(0, 35)]),
    "positional": ([(0, 60), (200, 230), (9950, 10000)], [(0, 30), (100, 130), (300, 330), (1000, 1010)]),
    "asynchronous": ([(70, 79)], []),
    "duplicates": ([(0, 20)], [(0, 7)]),
    "kernel_copies": ([(0, 120), (1000, 1050)], [(0, 170)]),
    "mapped": ([(4096, 10000)], [(0, 200)]),
    "raw_calls": ([(0, 100), (500, 510)], [(0, 110)]),
    "widened": ([(0, 10000)], [(4096, 8192)]),
    "wide": ([(0, 10000)], [(0, 10000)]),
    "formatted": ([(0, 15)], [(0, 10000)]),
    "blocks": ([(0, 100), (5000, 9500)], [(0, 9000), (20000, 20100)]),
    "reopened": ([], [(0, 6)]),
    "forked": ([(0, 10)], [(0, 16)]),
    "vforked": ([(0, 10)], [(0, 8)]),
    "failed_exec": ([], [(0, 6)]),
    "threads": ([(0, 10000)], []),
    "interrupted": ([], [(0, 30000)]),
}


@pytest.mark.parametrize("way", EXPECTED)
def test_every_byte_counts_once(box, calls, way):
    assert box.launched("t", [calls, way]).stderr == ""
    assert (ranges(box, "in", "read"), ranges(box, "out", "write")) == EXPECTED[way]
    assert ranges(box, "out", "read") == ([(0, 9000)] if way == "widened" else [])
    assert ranges(box, "in", "write") == []
    assert set(box.query("SELECT ending FROM process")) == {(1,)}
    assert not box.query("SELECT path FROM file WHERE closed = 0")


def test_appending(box, calls):
    box.launched("t", [calls, "appending"])
    assert ranges(box, "in", "write") == [(10000, 10015)]


def test_a_stream_that_reads_and_then_writes(box, calls):
    box.launched("t", [calls, "update"])
    assert (ranges(box, "in", "read"), ranges(box, "in", "write")) == ([(0, 10000)], [(10000, 10004)])


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_redirections(box, shell):
    box.launched("t", [shell, "-c", "sort -r < in > out 2>&1; echo ab >> out; sed -n 1p out > first"])
    assert ranges(box, "in", "read") == [(0, 10000)]
    assert ranges(box, "out", "write") == [(0, 10003)]
    assert ranges(box, "first", "write") == [(0, 10)]


def test_a_shell_does_not_claim_what_its_children_wrote(box):
    box.launched("t", ["sh", "-c", "bash -c 'cat in; cat in; true' > out"])
    assert ranges(box, "out", "write") == [(0, 20000)]


OTHER_LANGUAGES = {
    "g++": (
        "copy.cpp",
        '#include <fstream>\nint main() { std::ofstream("out") << std::ifstream("in").rdbuf(); }',
    ),
    "gfortran": (
        "copy.f90",
        "character(9) s\nopen(10, file='in')\nopen(11, file='out')\n"
        "do i = 1, 1000\nread(10, '(a)') s\nwrite(11, '(a)') s\nend do\nend\n",
    ),
}


@pytest.mark.parametrize("compiler", OTHER_LANGUAGES)
def test_other_languages_and_their_compilers(box, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"no {compiler}")
    name, text = OTHER_LANGUAGES[compiler]
    (box / name).write_text(text)
    assert box.launched("build", [compiler, name, "-o", "copy"]).stderr == ""
    box.launched("t", ["./copy"])
    assert (box / "out").read_text() == (box / "in").read_text()
    assert ranges(box, "in", "read") == ranges(box, "out", "write") == [(0, 10000)]


def test_under_an_allocator_that_does_io_before_any_constructor(box):
    source = Path(__file__).parent / "programs/allocator.c"
    box.run(["cc", "-shared", "-fPIC", source, "-o", "allocator.so"])
    box.launched("t", ["sh", "-c", "sed s/0/1/ in > out"], LD_PRELOAD=box / "allocator.so")
    assert ranges(box, "in", "read") == ranges(box, "out", "write") == [(0, 10000)]


def test_small_stacks_suffice(box):
    source = Path(__file__).parent / "programs/small_stacks.c"
    box.run(["cc", source, "-o", "small_stacks", "-pthread", "-Wl,-z,now"])
    box.launched("t", ["./small_stacks"])
    assert ranges(box, "thread.tmp", "write") == [(0, 6)]
    assert ranges(box, "handler.txt", "write") == [(0, 7)]


def test_names(box):
    script = "mkdir d; ln in d/a; mv d e; truncate -s 5 e/a; ln -s in soft; rm soft; rm -r e"
    box.launched("t", ["sh", "-c", script])
    assert set(box.query("SELECT kind, path, text, number FROM event WHERE kind <= ?", DOCUMENT)) == {
        (LINK, str(box / "in"), str(box / "d/a"), 0),
        (RENAME, str(box / "d"), str(box / "e"), 0),
        (RESIZE, str(box / "e/a"), None, 5),
        (REMOVE, str(box / "e/a"), None, 0),
    }


def test_long_zarr_metadata_is_kept_whole(box):
    text = '{"attributes": "%s"}' % ("x" * 100_000)
    (box / "zarr.json").write_text(text)
    box.launched("t", ["cat", "zarr.json", "zarr.json"])
    pieces = box.query("SELECT text FROM event WHERE kind = ? ORDER BY number", DOCUMENT)
    assert "".join(piece for (piece,) in pieces) == text


def test_software_leaves_no_trace(box):
    (box / "helper.py").write_text("import json")
    (box / "job").write_text(
        "cat /etc/passwd /proc/self/status | wc -c > /dev/null; python -c 'import helper'"
    )
    box.launched("t", ["bash", "job"])
    assert [path.name for path in box.trace.iterdir()] == [".gitignore"]


def test_a_task_that_runs_inside_a_schedulers_folder(box):
    (box / ".snakemake/shadow").mkdir(parents=True)
    box.launched("t", ["env", "-C", ".snakemake/shadow", "touch", "data", "../log"])
    assert files(box) == {".snakemake/shadow/data"}


def test_the_deepest_named_folder_decides(box):
    for folder in ("skip/keep", "__pycache__"):
        (box / folder).mkdir(parents=True)
    names = ["a", "skip/b", "skip/keep/c", "skipper", "__pycache__/d"]
    box.launched("t", ["touch", *names], DAYU_EXCLUDE="skip/", DAYU_INCLUDE="skip/keep:__pycache__")
    assert files(box) == set(names) - {"skip/b"}


@pytest.mark.parametrize("driver", ["sec2", "stdio", "core"])
def test_hdf5_is_not_counted_twice(box, driver):
    code = f"""
        with h5py.File("x.h5", "w", driver="{driver}") as f:
            f["x"] = np.arange(1000)
        h5py.File("x.h5", driver="{driver}")["x"][...]
    """
    box.launched("t", code)
    assert set(box.query("SELECT layer FROM file")) == {(0,)}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="posix_spawn has one version here")
def test_each_version_of_posix_spawn_keeps_its_way(box):
    program = box.compile("tests/plain/programs/spawn_versions.c")
    (box / "script").write_text("echo ran\n")
    (box / "script").chmod(0o755)
    assert box.launched("start", [program]).stdout == box.run([program]).stdout == f"ran\n0 {errno.ENOEXEC}\n"
